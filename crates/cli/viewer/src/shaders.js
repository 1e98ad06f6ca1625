// The GLSL programs. Colours arrive in sRGB; light is summed in linear space.

/** Sun, shadow, haze and the grid, shared by bodies and the ground. */
const LIGHT = `
uniform highp sampler2DShadow shadowMap;
uniform mat4 sunMatrix;
uniform vec3 eye, target, sun, up, east, south, haze;
uniform float range, shadowTexel, gridStep;

float sunlight(vec3 point, vec3 normal) {
  vec3 at = (sunMatrix * vec4(point + normal * shadowTexel * 3.5, 1)).xyz;
  float inside = smoothstep(1., .9, max(abs(at.x), abs(at.y))) * step(abs(at.z), 1.);
  vec2 texel = 1. / vec2(textureSize(shadowMap, 0));
  float lit = 0.;
  for (float i = 0.; i < 12.; i++) {
    vec2 spiral = 2.6 * sqrt((i + .5) / 12.) * vec2(cos(2.4 * i), sin(2.4 * i));
    lit += textureLod(shadowMap, at * .5 + .5 + vec3(spiral * texel, 0), 0.);
  }
  return mix(1., lit / 12., inside);
}

float ruled(vec2 cells) {
  vec2 pixel = fwidth(cells) + 1e-9;
  vec2 line = (1. - min(abs(fract(cells - .5) - .5) / pixel, 1.)) * smoothstep(.3, .02, pixel);
  return max(line.x, line.y);
}

float grid(vec3 point) {
  vec2 cells = vec2(dot(point, east), dot(point, south)) / gridStep;
  return 1. - .11 * ruled(cells) - .14 * ruled(cells / 5.);
}

vec3 shade(vec3 colour, vec3 point, vec3 normal, float gloss) {
  vec3 view = normalize(eye - point);
  float direct = max(dot(normal, sun), 0.) * sunlight(point, normal);
  vec3 sky = mix(vec3(.30, .28, .27), vec3(.47, .51, .60), dot(normal, up) * .5 + .5);
  vec3 light = sky + vec3(.70, .64, .53) * direct + .1 * max(dot(normal, view), 0.);
  float glint = .3 * direct * pow(max(dot(normal, normalize(sun + view)), 0.), 60.);
  float rim = .1 * pow(1. - clamp(dot(normal, view), 0., 1.), 4.);
  vec3 lit = pow(pow(colour, vec3(2.2)) * light + gloss * (glint + rim), vec3(1. / 2.2));
  return mix(lit, haze, smoothstep(.7, 4., distance(point, target) / range));
}`;

export const BODY_VERTEX = `
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 vertexNormal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec3 scale;
layout(location = 5) in vec4 colour;
layout(location = 6) in vec3 traits; // The id, whether it is static, whether it is a ball.
uniform mat4 matrix;
uniform vec3 eye;
uniform float recess; // Adds this share to the depth, and leaves the place in the picture.
out vec3 point, normal, local;
flat out vec4 paint;
flat out vec3 kind;

vec3 turn(vec3 v) { return v + 2. * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

void main() {
  point = position + turn(vertex * scale);
  normal = turn(vertexNormal / scale);
  local = vertex;
  paint = colour;
  kind = traits;
  gl_Position = matrix * vec4(point + recess * (point - eye), 1);
}`;

export const BODY_FRAGMENT = `${LIGHT}
in vec3 point, normal, local;
flat in vec4 paint;
flat in vec3 kind;
out vec4 pixel;

void main() {
  // A mesh is a surface with two sides.
  vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
  vec3 colour = paint.rgb * mix(1., grid(point), kind.y * smoothstep(.7, .9, dot(facing, up)));
  // A plain ball would not show its spin.
  float band = smoothstep(1., -1., (abs(local.y) - .2) / (fwidth(local.y) + 1e-6));
  colour = mix(colour, vec3(.97), .75 * kind.z * band);
  pixel = vec4(shade(colour, point, facing, 1. - kind.y), paint.a);
}`;

export const CREASE_FRAGMENT = `
uniform vec3 target;
uniform float range;
in vec3 point;
flat in vec4 paint;
out vec4 pixel;
void main() { pixel = vec4(paint.rgb * .45, .5 * smoothstep(2.5, .7, distance(point, target) / range)); }`;

export const DEPTH_FRAGMENT = "void main() {}";

export const ID_FRAGMENT = `
flat in vec3 kind;
out vec4 pixel;
void main() { pixel = vec4((uvec3(kind.x) >> uvec3(0, 8, 16)) & 255u, 255) / 255.; }`;

export const GROUND_VERTEX = `
layout(location = 0) in vec2 corner;
layout(location = 1) in float height;
uniform mat4 matrix;
uniform vec3 target, up, east, south;
uniform float range;
out vec3 point;

void main() {
  point = target + up * (height - dot(target, up)) + 4. * range * (corner.x * east + corner.y * south);
  gl_Position = matrix * vec4(point, 1);
}`;

export const GROUND_FRAGMENT = `${LIGHT}
uniform vec3 ground;
in vec3 point;
out vec4 pixel;
void main() { pixel = vec4(shade(ground * grid(point), point, up, 0.), 1); }`;

/** A line of any width with round ends, as a rectangle on the screen. One of no length is a dot. */
export const STROKE_VERTEX = `
layout(location = 0) in vec2 corner;
layout(location = 1) in vec3 start;
layout(location = 2) in vec3 end;
layout(location = 3) in vec4 style; // Colour, and radius in CSS pixels.
uniform mat4 matrix;
uniform vec2 screen;
uniform float range;
out vec3 offset;
flat out vec4 pen;
flat out float halfLength;

vec4 inFront(vec4 a, vec4 b) {
  float near = range / 40.;
  return a.w < near && b.w > near ? mix(a, b, (near - a.w) / (b.w - a.w)) : a;
}

void main() {
  vec4 first = matrix * vec4(start, 1), last = matrix * vec4(end, 1);
  vec4 a = inFront(first, last), b = inFront(last, first);
  vec2 span = (b.xy / b.w - a.xy / a.w) * screen / 2.;
  vec2 along = length(span) > 1e-3 ? normalize(span) : vec2(1, 0);
  vec2 margin = corner * (style.a + 1.);
  gl_Position = corner.x < 0. ? a : b;
  gl_Position.xy += (margin.x * along + margin.y * vec2(-along.y, along.x)) * 2. / screen * gl_Position.w;
  gl_Position.z -= 1e-4 * gl_Position.w;
  halfLength = length(span) / 2.;
  // Multiplied by w here and divided later, to interpolate without perspective.
  offset = vec3(margin + vec2(corner.x * halfLength, 0), 1) * gl_Position.w;
  pen = style;
}`;

export const STROKE_FRAGMENT = `
uniform float opacity;
in vec3 offset;
flat in vec4 pen;
flat in float halfLength;
out vec4 pixel;

void main() {
  vec2 at = offset.xy / offset.z;
  float gap = length(vec2(max(abs(at.x) - halfLength, 0.), at.y));
  pixel = vec4(pen.rgb, opacity * clamp(pen.a + .5 - gap, 0., 1.));
}`;
