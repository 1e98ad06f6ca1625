// Vectors, quaternions and column-major matrices: only what the viewer uses.

/** @typedef {[number, number, number]} Vec3 */
/** @typedef {[number, number, number, number]} Quat */
/** @typedef {number[]} Mat4 */

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
/** @type {(a: Vec3, factor: number) => Vec3} */
export const scale = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];
/** @type {(a: Vec3, b: Vec3) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
/** @type {(a: Vec3) => number} */
export const length = (a) => Math.sqrt(dot(a, a));
/** @type {(a: Vec3, b: Vec3) => number} */
export const distance = (a, b) => length(subtract(a, b));
/** @type {(a: Vec3) => Vec3} */
export const normalize = (a) => scale(a, 1 / (length(a) || 1));
/** @type {(a: Vec3, b: Vec3, share: number) => Vec3} */
export const mix = (a, b, share) => add(a, scale(subtract(b, a), share));
/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
/** @type {(a: Vec3, b: Vec3, join: (a: number, b: number) => number) => Vec3} */
export const zip = (a, b, join) => [join(a[0], b[0]), join(a[1], b[1]), join(a[2], b[2])];

/**
 * The corners of a box. Bit `k` of a corner's index says that it is high on axis `k`.
 * @type {(low: Vec3, high: Vec3) => Vec3[]}
 */
export const corners = (low, high) =>
  Array.from({ length: 8 }, (_, i) => [
    (i & 1 ? high : low)[0],
    (i & 2 ? high : low)[1],
    (i & 4 ? high : low)[2],
  ]);

/**
 * The lowest and highest corner of the box around some points.
 * @type {(points: Vec3[]) => [Vec3, Vec3]}
 */
export const boundsOf = (points) => [
  points.reduce((a, b) => zip(a, b, Math.min), points[0] ?? [0, 0, 0]),
  points.reduce((a, b) => zip(a, b, Math.max), points[0] ?? [0, 0, 0]),
];

/** @type {(q: Quat, v: Vec3) => Vec3} */
export function rotate([x, y, z, w], v) {
  const twice = scale(cross([x, y, z], v), 2);
  return add(add(v, scale(twice, w)), cross([x, y, z], twice));
}

/** @type {(a: Quat, b: Quat) => Quat} */
export function compose([x, y, z, w], [i, j, k, r]) {
  return [
    w * i + x * r + y * k - z * j,
    w * j - x * k + y * r + z * i,
    w * k + x * j - y * i + z * r,
    w * r - x * i - y * j - z * k,
  ];
}

/**
 * A rotation part of the way from `a` to `b`, the short way round.
 * @type {(a: Quat, b: Quat, share: number) => Quat}
 */
export function turnToward(a, b, share) {
  const sign = a.reduce((sum, value, i) => sum + value * b[i], 0) < 0 ? -1 : 1;
  const [x, y, z, w] = a.map((value, i) => value + (sign * b[i] - value) * share);
  const size = Math.hypot(x, y, z, w);
  return [x / size, y / size, z / size, w / size];
}

/** @type {(a: Mat4, b: Mat4) => Mat4} */
export const multiply = (a, b) =>
  a.map((_, i) => [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (i % 4)] * b[i - (i % 4) + k], 0));

/**
 * The view from `eye` along the negative of the unit vector `back`.
 * @type {(eye: Vec3, back: Vec3, up: Vec3) => Mat4}
 */
export function viewFrom(eye, back, up) {
  const right = normalize(cross(up, back));
  const axes = [right, cross(back, right), back];
  const columns = [0, 1, 2].flatMap((k) => [...axes.map((axis) => axis[k]), 0]);
  return [...columns, ...axes.map((axis) => -dot(axis, eye)), 1];
}

/**
 * The line of sight meets the picture at the last argument, which is from -1 to 1 across it and up it.
 * @type {(fieldOfView: number, aspect: number, near: number, far: number, shift: [number, number]) => Mat4}
 */
export function perspective(fieldOfView, aspect, near, far, [x, y]) {
  const focal = 1 / Math.tan(fieldOfView / 2);
  return [
    [focal / aspect, 0, 0, 0],
    [0, focal, 0, 0],
    [-x, -y, (far + near) / (near - far), -1],
    [0, 0, (2 * far * near) / (near - far), 0],
  ].flat();
}

/**
 * A parallel projection of a box centred on the eye, given its half width and half depth.
 * @type {(width: number, depth: number) => Mat4}
 */
export const orthographic = (width, depth) =>
  [
    [1 / width, 0, 0, 0],
    [0, 1 / width, 0, 0],
    [0, 0, -1 / depth, 0],
    [0, 0, 0, 1],
  ].flat();
