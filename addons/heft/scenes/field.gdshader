// The outline of a field on a unit box or sphere, with bands that run the way it pushes.
shader_type spatial;
render_mode unshaded, cull_front, depth_draw_never, shadows_disabled;

uniform vec4 color : source_color = vec4(0.75, 0.65, 1.0, 0.3);
// 1 while pushing, -1 while pulling.
uniform float flow = 0.0;
uniform bool is_sphere = false;

varying vec3 point;

void vertex() {
	point = VERTEX;
}

void fragment() {
	float facing = abs(dot(NORMAL, VIEW));
	vec3 side = abs(point);
	// On a box's edge two coordinates are at the surface, so the middle one is.
	float middle = max(min(side.x, side.y), min(max(side.x, side.y), side.z));
	float outline = is_sphere ? pow(1.0 - facing, 3.0) : smoothstep(0.485, 0.497, middle);
	float along = is_sphere ? -facing : -point.z;
	float bands = smoothstep(0.8, 1.0, sin(30.0 * along - 9.0 * flow * TIME)) * abs(flow);
	ALBEDO = color.rgb;
	ALPHA = color.a * min(0.05 + outline + 0.15 * bands, 1.0);
}
