// Bounding boxes and spheres of bodies. Framing uses spheres, which look the same size from every side.

import { add, boundsOf, corners, distance, mix, rotate, zip } from "viewer/maths.js";

/** @import { Vec3 } from "viewer/maths.js" */
/** @import { Body, Part, Visual } from "viewer/recording.js" */
/** @import { Surface } from "viewer/surface.js" */

/** @typedef {{ centre: Vec3, radius: number }} Sphere */
/** @typedef {Sphere & { body: Body }} Extent The sphere round a body. */

/** Each visual's sphere, in its body's frame. @type {WeakMap<Visual, Sphere>} */
const localSpheres = new WeakMap();

/** @type {(box: [Vec3, Vec3]) => Sphere} */
const sphereRound = ([low, high]) => ({ centre: mix(low, high, 0.5), radius: distance(low, high) / 2 });

/** @type {(parts: Part[], surfaces: Surface[]) => Vec3[]} */
const cornersOf = (parts, surfaces) =>
  parts.flatMap((part) =>
    corners(...surfaces[part.mesh].bounds).map((corner) => {
      const stretched = zip(corner, part.scale, (a, b) => a * b);
      return add(part.position, rotate(part.rotation, stretched));
    }),
  );

/** @type {(body: Body, local: Vec3) => Vec3} */
const inWorld = ({ position, rotation }, local) => add(position, rotate(rotation, local));

/** @type {(body: Body, surfaces: Surface[]) => [Vec3, Vec3]} */
export function boxOf(body, surfaces) {
  if (body.deformation) return boundsOf(body.particles);
  return boundsOf(cornersOf(body.visual.parts, surfaces).map((corner) => inWorld(body, corner)));
}

/** @type {(body: Body, surfaces: Surface[]) => Extent} */
export function extentOf(body, surfaces) {
  if (body.deformation) return { body, ...sphereRound(boundsOf(body.particles)) };
  const { visual } = body;
  const local = localSpheres.get(visual) ?? sphereRound(boundsOf(cornersOf(visual.parts, surfaces)));
  localSpheres.set(visual, local);
  return { body, centre: inWorld(body, local.centre), radius: local.radius };
}

/** How far some spheres reach from a point. @type {(point: Vec3, spheres: Sphere[]) => number} */
export const reachFrom = (point, spheres) =>
  spheres.reduce((most, { centre, radius }) => Math.max(most, distance(point, centre) + radius), 0);

/**
 * A sphere round some others, centred on their box. It is not the smallest, but it moves smoothly as they do.
 * @type {(spheres: Sphere[]) => Sphere}
 */
export function enclose(spheres) {
  const ends = spheres.flatMap(({ centre, radius }) => [-radius, radius].map((r) => add(centre, [r, r, r])));
  const { centre } = sphereRound(boundsOf(ends));
  return { centre, radius: reachFrom(centre, spheres) };
}
