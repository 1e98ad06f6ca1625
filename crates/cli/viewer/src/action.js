// Chooses the bodies that are worth looking at, from one frame and from how the scene opened.

import { enclose } from "viewer/bounds.js";
import { distance, dot, length } from "viewer/maths.js";
import { ownerOf } from "viewer/recording.js";

/** @import { Extent } from "viewer/bounds.js" */
/** @import { Vec3 } from "viewer/maths.js" */
/** @import { Parting } from "viewer/recording.js" */

/**
 * @typedef {object} Opening
 * @property {Vec3} up
 * @property {number} floor The height of the lowest point of any body.
 * @property {number} span The width of the action, in metres.
 */

/** A body this many typical radii away can be shown, and the typical one still be some tens of pixels wide. */
const LEGIBLE_RADII = 32;
/** A scene was laid out to be seen, so at its opening the typical body may shrink to a few pixels. */
const VISIBLE_RADII = 200;
/** An outlier is more than this many median distances from the middle of a crowd. */
const OUTLIER_MEDIANS = 3;

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(extents: Extent[]) => number} */
const typicalRadius = (extents) => median(extents.map((extent) => extent.radius));

/** How far from some bodies another thing may be, and be shown with them. @type {(extents: Extent[]) => number} */
export const legibleReach = (extents) => LEGIBLE_RADII * typicalRadius(extents);

/** @type {(extent: Extent) => boolean} */
const isMoving = ({ body }) => !body.asleep && length(body.velocity) + length(body.spin) > 0;

/**
 * The bodies less their outliers, by the median absolute deviation, which no minority can sway. Those within `reach`
 * of the middle stay however tight the rest are.
 * @type {(extents: Extent[], reach: number) => Extent[]}
 */
function crowdOf(extents, reach) {
  // An even vote could tie, so the fastest has none: of two bodies, it is the one that was flung.
  const voters = extents.toSorted((a, b) => length(a.body.velocity) - length(b.body.velocity));
  if (voters.length % 2 === 0) voters.pop();
  const [x, y, z] = [0, 1, 2].map((axis) => median(voters.map(({ centre }) => centre[axis])));
  /** @type {(extent: Extent) => number} */
  const remoteness = ({ centre, radius }) => Math.max(distance(centre, [x, y, z]) - radius, 0);
  const limit = Math.max(OUTLIER_MEDIANS * median(voters.map(remoteness)), reach);
  // A robot's file has no strays, however its links differ in size.
  return extents.filter((extent) => remoteness(extent) <= limit || extent.body.visual.kind === "link");
}

/**
 * Leaves out what has dropped off the scenery, even a majority, unless nothing else is left.
 * @type {(extents: Extent[], opening: Opening) => Extent[]}
 */
function withoutFallen(extents, { up, floor, span }) {
  const standing = extents.filter(
    ({ centre, body }) => dot(centre, up) > floor - span || dot(body.velocity, up) >= 0,
  );
  return standing.length > 0 ? standing : extents;
}

/**
 * Those that go somewhere of their own accord, as far as one frame can tell: characters, and bodies that move in
 * company, as the parts of a car do. A lone dynamic body is taken for debris.
 * @type {(extents: Extent[]) => Extent[]}
 */
function travellersOf(extents) {
  const moving = extents.filter(isMoving);
  /** @type {Map<number, number>} */
  const sizes = new Map();
  for (const { body } of moving) sizes.set(body.island, (sizes.get(body.island) ?? 0) + 1);
  return moving.filter(
    ({ body }) => body.visual.kind === "kinematic" || (body.island >= 0 && sizes.get(body.island) !== 1),
  );
}

/** The action when a scene opens, from its bodies that can move. @type {(movers: Extent[]) => Extent[]} */
export const openingActionOf = (movers) => crowdOf(movers, VISIBLE_RADII * typicalRadius(movers));

/** The action in any frame that has bodies that can move. @type {(movers: Extent[], opening: Opening) => Extent[]} */
export function actionOf(movers, opening) {
  const standing = withoutFallen(movers, opening);
  const crowd = crowdOf(standing, Math.max(legibleReach(standing), opening.span));
  const travellers = crowd.some(isMoving) ? [] : travellersOf(standing);
  return travellers.length > 0 ? crowdOf(travellers, legibleReach(travellers)) : crowd;
}

/**
 * The action in a comparison: the bodies that lead the parting, and those near them that part too. It is empty in a
 * frame that has no leader.
 * @type {(extents: Extent[], opening: Opening, parting: Parting) => Extent[]}
 */
export function partingActionOf(extents, opening, parting) {
  const [partedIds, leaderIds] = [new Set(parting.bodies), new Set(parting.leaders)];
  const parted = withoutFallen(
    extents.filter(({ body }) => partedIds.has(ownerOf(body))),
    opening,
  );
  const leaders = parted.filter(({ body }) => leaderIds.has(ownerOf(body)));
  if (leaders.length === 0) return [];
  const reach = legibleReach(leaders);
  const { centre, radius } = enclose(crowdOf(leaders, reach));
  return parted.filter((extent) => distance(extent.centre, centre) <= radius + reach);
}
