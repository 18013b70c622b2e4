// Ripples that drift with the current. They are only shading; the surface stays flat.
shader_type spatial;
render_mode depth_draw_never;

uniform vec3 deep : source_color = vec3(0.08, 0.47, 0.72);
uniform vec3 shallow : source_color = vec3(0.2, 0.66, 0.84);
uniform vec2 current;

varying vec2 point;

void vertex() {
	point = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 at = point - current * TIME;
	at += 0.35 * sin(at.yx * vec2(1.7, 1.1) + TIME * 0.6) + 0.5 * sin(at.yx * 0.43);
	vec2 slope = vec2(sin(at.x * 2.3 + sin(at.y * 3.1)), sin(at.y * 5.3 + sin(at.x * 1.9)));
	float crest = smoothstep(0.86, 0.96, slope.x * slope.y);
	ALBEDO = mix(deep, shallow, 0.5 + 0.25 * (slope.x + slope.y)) + 0.2 * crest;
	NORMAL = normalize(mat3(VIEW_MATRIX) * vec3(0.03 * slope.x, 1.0, 0.05 * slope.y));
	ROUGHNESS = 0.2;
	ALPHA = 0.78;
}
