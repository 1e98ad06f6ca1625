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
/** In each run of a comparison: the bodies that lead the parting, the others that part then, and the rest. */
export const COMPARED = {
  leader: [rgb(0xf03c1e), rgb(0x1d5cf0)],
  parted: [rgb(0xf3d3a2), rgb(0x8fc4ee)],
  bystander: [rgb(0xb4b0aa), rgb(0xa9a3d6)],
};

const BRIGHT = [0x4c8df0, 0xf5a83c, 0x35b8a4, 0xf0705a, 0x9681e8, 0x8cc558, 0xee86b0].map(rgb);

/** @type {(index: number) => Vec3} */
export const bright = (index) => BRIGHT[index % BRIGHT.length];
