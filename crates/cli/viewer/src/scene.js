// Decides what is on show: where bodies are, how they are painted, and the overlays' strokes.

import {
  add,
  boundsOf,
  corners,
  dot,
  length,
  mix,
  rotate,
  scale,
  subtract,
  turnToward,
  zip,
} from "viewer/maths.js";
import * as palette from "viewer/palette.js";
import { bodiesAt, vectors } from "viewer/recording.js";
import { softSurfaceOf } from "viewer/soft.js";

/** @import { Vec3 } from "viewer/maths.js" */
/** @import { Body, Recording, Sample } from "viewer/recording.js" */
/** @import { Drawable } from "viewer/renderer.js" */
/** @import { Surface } from "viewer/surface.js" */

/** @typedef {{ run: number, id: number }} Choice The body that was clicked. */

/** The first view takes in the bodies at this many moments. */
const EXTENT_FRAMES = 12;

/** @type {(body: Body, choice: Choice | undefined) => boolean} */
export const isChosen = (body, choice) => body.run === choice?.run && body.visual.id === choice.id;

/**
 * The bodies a share of the way to the next frame, which keeps slow or thinned playback smooth.
 * @type {(recording: Recording, frame: number, share: number) => Body[]}
 */
export function bodiesBetween(recording, frame, share) {
  const bodies = bodiesAt(recording, frame);
  if (share === 0) return bodies;
  const later = bodiesAt(recording, frame + 1);
  return bodies.map((body, i) => {
    const next = later[i];
    if (next?.visual !== body.visual || next.run !== body.run) return body;
    const position = mix(body.position, next.position, share);
    const particles = body.particles.map((particle, k) => mix(particle, next.particles[k], share));
    return { ...body, position, particles, rotation: turnToward(body.rotation, next.rotation, share) };
  });
}

/**
 * Paints each body. Those of a second run are ghosts, left out where they coincide with the first run's.
 * @type {(recording: Recording, bodies: Body[], overlays: Set<string>, choice: Choice | undefined) => Drawable[]}
 */
export function drawablesOf(recording, bodies, overlays, choice) {
  const parted = recording.parting && new Set(recording.parting.bodies);
  const first = new Map(bodies.filter((body) => body.run === 0).map((body) => [body.visual.id, body]));
  return bodies
    .filter((body) => body.run === 0 || !coincide(body, first.get(body.visual.id)))
    .map((body) => {
      const colour = colourOf(body, overlays, parted);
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

/** @type {(body: Body, overlays: Set<string>, parted: Set<number> | null) => Vec3} */
function colourOf({ visual, run, island, asleep }, overlays, parted) {
  if (parted?.has(visual.id)) return palette.PARTED[run];
  if (visual.kind === "static") return palette.STATIC;
  if (visual.kind === "kinematic") return palette.KINEMATIC;
  if (overlays.has("sleep") && asleep) return palette.ASLEEP;
  if (overlays.has("islands") && island >= 0) return palette.bright(island);
  return parted ? palette.BYSTANDER[run] : palette.bright(visual.id);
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

/**
 * Where the action is, how high the ground lies and how fine its grid is.
 * @type {(recording: Recording, surfaces: Surface[]) => { bounds: [Vec3, Vec3], floor: number, gridStep: number }}
 */
export function extentOf(recording, surfaces) {
  /** @type {(body: Body) => Vec3[]} */
  const extremesOfParts = ({ visual, position, rotation }) =>
    visual.parts.flatMap((part) =>
      corners(...surfaces[part.mesh].bounds).map((corner) => {
        const local = rotate(
          part.rotation,
          zip(corner, part.scale, (a, b) => a * b),
        );
        return add(position, rotate(rotation, add(part.position, local)));
      }),
    );
  /** @type {(body: Body) => Vec3[]} */
  const extremes = (body) =>
    body.deformation ? corners(...boundsOf(body.particles)) : extremesOfParts(body);
  /** @type {(body: Body) => boolean} */
  const moves = (body) => body.visual.kind !== "static";
  const last = recording.frames.length - 1;
  const frames = Array.from({ length: EXTENT_FRAMES }, (_, i) =>
    Math.round((i * last) / (EXTENT_FRAMES - 1)),
  );
  const [start, ...later] = [...new Set(frames)].map((frame) => bodiesAt(recording, frame));
  const whole = start.flatMap(extremes);
  const opening = start.some(moves) ? start.filter(moves).flatMap(extremes) : whole;

  // Later frames count too, but not a body that has been flung far away or is falling for ever.
  const [low, high] = boundsOf(opening);
  const [middle, size] = [mix(low, high, 0.5), length(subtract(high, low))];
  const floor = whole.reduce(
    (least, point) => Math.min(least, dot(point, recording.up)),
    dot(middle, recording.up),
  );
  const reach = Math.max(size, 1.2 * (dot(middle, recording.up) - floor));
  const near = later.flat().filter((body) => moves(body) && length(subtract(body.position, middle)) < reach);
  const bounds = boundsOf([low, high, ...near.flatMap(extremes)]);
  const span = length(subtract(...bounds)) || 10;
  return { bounds, floor, gridStep: 10 ** Math.round(Math.log10(span / 15)) };
}
