// Decides how a frame looks: how its bodies are painted, and the overlays' strokes.

import { add, corners, mix, scale } from "viewer/maths.js";
import * as palette from "viewer/palette.js";
import { ownerOf, vectors } from "viewer/recording.js";
import { softSurfaceOf } from "viewer/soft.js";

/** @import { Vec3 } from "viewer/maths.js" */
/** @import { Body, Parting, Sample } from "viewer/recording.js" */
/** @import { Drawable } from "viewer/renderer.js" */

/** @typedef {{ run: number, id: number }} Choice A body, from one frame to the next. */
/** @typedef {keyof typeof palette.COMPARED} Role A body's part in a parting. */

/** @type {(body: Body) => Choice} */
export const choiceOf = (body) => ({ run: body.run, id: body.visual.id });

/** @type {(body: Body, choice: Choice | undefined) => boolean} */
export const isChosen = (body, choice) => body.run === choice?.run && body.visual.id === choice.id;

/**
 * Paints each body. Those of a second run are ghosts, left out where they coincide with the first run's.
 * @type {(bodies: Body[], overlays: Set<string>, choice: Choice | undefined, parting: Parting | null) => Drawable[]}
 */
export function drawablesOf(bodies, overlays, choice, parting) {
  const [leaders, parted] = [new Set(parting?.leaders), new Set(parting?.bodies)];
  /** @type {(id: number) => Role} */
  const roleOf = (id) => (leaders.has(id) ? "leader" : parted.has(id) ? "parted" : "bystander");
  const first = new Map(bodies.filter((body) => body.run === 0).map((body) => [body.visual.id, body]));
  return bodies
    .filter((body) => body.run === 0 || !coincide(body, first.get(body.visual.id)))
    .map((body) => {
      const colour = colourOf(body, overlays, parting && roleOf(ownerOf(body)));
      const outline = overlays.has("xray") && body.visual.kind === "static";
      const tint = body.visual.kind === "static" ? 0.2 : 0.75;
      return {
        body,
        surface: softSurfaceOf(body),
        colour: isChosen(body, choice) ? mix(colour, palette.SELECTED, tint) : colour,
        style: outline ? "outline" : body.run === 0 ? "solid" : "ghost",
      };
    });
}

/** @type {(a: Body, b: Body | undefined) => boolean} */
const coincide = (a, b) =>
  a.visual === b?.visual &&
  a.position.every((value, i) => value === b.position[i]) &&
  a.rotation.every((value, i) => value === b.rotation[i]) &&
  JSON.stringify(a.deformation) === JSON.stringify(b.deformation);

/** @type {(body: Body, overlays: Set<string>, role: Role | null) => Vec3} */
function colourOf({ visual, run, island, asleep }, overlays, role) {
  const compared = role && palette.COMPARED[role][run];
  if (compared && role === "leader") return compared;
  if (visual.kind === "static" && role !== "parted") return palette.STATIC;
  if (visual.kind === "kinematic" && role !== "parted") return palette.KINEMATIC;
  if (overlays.has("sleep") && asleep) return palette.ASLEEP;
  if (overlays.has("islands") && island >= 0) return palette.bright(island);
  return compared ?? palette.bright(visual.id);
}

/**
 * The overlays of one sample, as the two ends, colour and radius of each stroke.
 * @type {(sample: Sample, overlays: Set<string>, normalLength: number) => number[]}
 */
export function strokesOf(sample, overlays, normalLength) {
  /** @type {number[]} */
  const strokes = [];
  /** @type {(from: Vec3, to: Vec3, colour: Vec3, radius: number) => void} */
  const stroke = (from, to, colour, radius) => void strokes.push(...from, ...to, ...colour, radius);
  /** @type {(layer: "contacts" | "joints" | "bounds", size: number) => Vec3[][]} */
  const marks = (layer, size) => {
    const all = overlays.has(layer) ? vectors(sample[layer]) : [];
    return Array.from({ length: all.length / size }, (_, i) => all.slice(i * size, (i + 1) * size));
  };

  for (const [low, high] of marks("bounds", 2)) {
    corners(low, high).forEach((corner, i, box) => {
      for (const axis of [1, 2, 4]) if (i & axis) stroke(box[i - axis], corner, palette.BOUNDS, 0.6);
    });
  }
  for (const [bodyA, anchorA, anchorB, bodyB] of marks("joints", 4)) {
    stroke(bodyA, anchorA, palette.JOINT, 0.8);
    stroke(bodyB, anchorB, palette.JOINT, 0.8);
    stroke(anchorA, anchorB, palette.CONTACT, 1.2);
    for (const anchor of [anchorA, anchorB]) stroke(anchor, anchor, palette.JOINT, 3.5);
  }
  for (const [point, normal] of marks("contacts", 2)) {
    stroke(point, add(point, scale(normal, normalLength)), palette.CONTACT, 0.7);
    stroke(point, point, palette.CONTACT, 2.5);
  }
  return strokes;
}
