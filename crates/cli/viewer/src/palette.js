// Every colour on the canvas, in sRGB from 0 to 1.

/** @import { Vec3 } from "viewer/maths.js" */

/** @type {(hex: number) => Vec3} */
const rgb = (hex) => [(hex >> 16) / 255, ((hex >> 8) & 255) / 255, (hex & 255) / 255];

export const HAZE = rgb(0xe9edf3);
export const GROUND = rgb(0xdde1e8);
export const STATIC = rgb(0xd3d8e0);
export const KINEMATIC = rgb(0x8391a7);
export const ASLEEP = rgb(0x8f98ab);
export const SELECTED = rgb(0xffe14d);
export const CONTACT = rgb(0xe11d48);
export const JOINT = rgb(0x1f2937);
export const BOUNDS = rgb(0x0f8a6a);
/** In a comparison: bodies with no part in the first difference, then those with, in each run. */
export const BYSTANDER = [rgb(0xc9bfae), rgb(0x8fb4e8)];
export const PARTED = [rgb(0xf0502e), rgb(0x1d5cf0)];

const BRIGHT = [0x4c8df0, 0xf5a83c, 0x35b8a4, 0xf0705a, 0x9681e8, 0x8cc558, 0xee86b0].map(rgb);

/** @type {(index: number) => Vec3} */
export const bright = (index) => BRIGHT[index % BRIGHT.length];
