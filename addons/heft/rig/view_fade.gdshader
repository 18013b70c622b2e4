shader_type spatial;
render_mode unshaded, depth_test_disabled, depth_draw_never, cull_disabled, fog_disabled;

uniform float fade;
uniform float vignette;

varying vec3 direction;

void vertex() {
	POSITION = vec4(2.0 * VERTEX.xy, 0.5, 1.0);
	// By each eye's own projection, so that the opening is straight ahead in both.
	vec4 seen = INV_PROJECTION_MATRIX * POSITION;
	direction = seen.xyz / seen.w;
}

void fragment() {
	float angle = acos(-normalize(direction).z);
	float opening = mix(1.2, 0.4, vignette);
	ALBEDO = vec3(0.0);
	ALPHA = max(fade, smoothstep(opening, opening + 0.25, angle) * min(4.0 * vignette, 1.0));
}
