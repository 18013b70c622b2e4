// Mown grass, from the position alone: no texture to load or filter.
shader_type spatial;

uniform vec3 light : source_color = vec3(0.47, 0.69, 0.36);
uniform vec3 dark : source_color = vec3(0.39, 0.62, 0.33);
uniform vec3 earth : source_color = vec3(0.66, 0.55, 0.4);

varying vec3 point;
varying float upward;

void vertex() {
	point = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	upward = NORMAL.y;
}

void fragment() {
	float patches = sin(point.x * 0.5 + 2.0 * sin(point.z * 0.31)) * sin(point.z * 0.6 + sin(point.x * 0.4));
	ALBEDO = mix(earth, mix(dark, light, smoothstep(-0.3, 0.3, patches)), step(0.5, upward));
	ROUGHNESS = 1.0;
	SPECULAR = 0.1;
}
