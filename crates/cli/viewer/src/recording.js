// The data that `instep view` puts in the page. `src/view/recording.rs` writes what this file reads.

import { mix, turnToward } from "viewer/maths.js";

/** @import { Quat, Vec3 } from "viewer/maths.js" */

/**
 * @typedef {object} Recording
 * @property {string} title
 * @property {string[]} runs A line about each run: one, or two that are compared.
 * @property {string[]} notes What was left out, and why.
 * @property {number} rate Steps a second.
 * @property {Vec3} up
 * @property {Vec3} origin Positions are relative to this, so that 32-bit floats hold a distant scene.
 * @property {Mesh[]} meshes
 * @property {Visual[]} visuals
 * @property {Frame[]} frames In order of step.
 * @property {Parting | null} parting
 */

/** @typedef {{ points: string, triangles: string, ball: boolean }} Mesh */
/** @typedef {{ mesh: number, position: Vec3, rotation: Quat, scale: Vec3, sensor: boolean, endless?: true }} Part */
/** @typedef {{ step: number, bodies: number[], leaders: number[], text: string }} Parting */

/**
 * What seldom changes about a body.
 * @typedef {object} Visual
 * @property {number} id
 * @property {string} name
 * @property {string} kind
 * @property {number | null} mass
 * @property {Part[]} parts
 * @property {SoftMesh} [soft]
 */

/**
 * What a soft body has in place of parts.
 * @typedef {object} SoftMesh
 * @property {"rope" | "cloth" | "solid"} kind
 * @property {number} radius
 * @property {string} rest Its particles at rest.
 * @property {string} facets Three indices each, into the skin or else the particles. A rope repeats the second.
 * @property {{ corners: string, weights: string } | null} skin Four particles and three weights a vertex.
 */

/**
 * A soft body's particles and tears at one step.
 * @typedef {object} Deformation
 * @property {Vec3} corner
 * @property {number} unit
 * @property {string} points For each particle, three 16-bit counts of the unit, from the corner.
 * @property {number} torn How many of its elements are.
 * @property {string} gone The places of the facets of its mesh that it no longer has.
 * @property {string} exposed The facets that its mesh lacks.
 */

/** @typedef {{ step: number, samples: (Sample | null)[] }} Frame One sample a run; null outside that run. */

/**
 * @typedef {object} Sample
 * @property {string} caption
 * @property {string} bodies
 * @property {Deformation[]} [soft] One for each of those that is soft, in their order.
 * @property {string} contacts
 * @property {string} joints
 * @property {string} bounds
 */

/**
 * @typedef {object} Body
 * @property {Visual} visual
 * @property {number} run
 * @property {number} island Negative for a body that belongs to none.
 * @property {boolean} asleep
 * @property {Vec3} position
 * @property {Quat} rotation
 * @property {Vec3} velocity
 * @property {Vec3} spin
 * @property {Deformation} [deformation] Of a soft body.
 * @property {Vec3[]} particles None for a rigid one.
 */

const WORDS_A_BODY = 16;

/** The id of a body, or of the one that a wheel is on. @type {(body: Body) => number} */
export const ownerOf = (body) => body.visual.id % 2 ** 32;

/** @param {string} base64 */
export function bytes(base64) {
  const text = atob(base64);
  const result = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) result[i] = text.charCodeAt(i);
  return result.buffer;
}

/**
 * @param {string} base64
 * @returns {Vec3[]}
 */
export function vectors(base64) {
  const words = new Float32Array(bytes(base64));
  return Array.from({ length: words.length / 3 }, (_, i) => [
    words[3 * i],
    words[3 * i + 1],
    words[3 * i + 2],
  ]);
}

/** @type {(base64: string) => Uint32Array} */
export const indices = (base64) => new Uint32Array(bytes(base64));

/** @type {(deformation: Deformation) => Vec3[]} */
function particlesOf({ corner: [x, y, z], unit, points }) {
  const counts = new Uint16Array(bytes(points));
  return Array.from({ length: counts.length / 3 }, (_, i) => [
    x + unit * counts[3 * i],
    y + unit * counts[3 * i + 1],
    z + unit * counts[3 * i + 2],
  ]);
}

/** @type {(sample: Sample, visuals: Visual[], run: number) => Body[]} */
export function bodiesOf(sample, visuals, run) {
  const words = new Float32Array(bytes(sample.bodies));
  let softCount = 0;
  return Array.from({ length: words.length / WORDS_A_BODY }, (_, i) => {
    const w = words.subarray(i * WORDS_A_BODY);
    const visual = visuals[w[0]];
    const deformation = visual.soft && sample.soft?.[softCount++];
    return {
      visual,
      run,
      island: w[1],
      asleep: w[2] !== 0,
      position: [w[3], w[4], w[5]],
      rotation: [w[6], w[7], w[8], w[9]],
      velocity: [w[10], w[11], w[12]],
      spin: [w[13], w[14], w[15]],
      deformation,
      particles: deformation ? particlesOf(deformation) : [],
    };
  });
}

/**
 * The bodies of every run at one frame.
 * @type {(recording: Recording, frame: number) => Body[]}
 */
export const bodiesAt = ({ frames, visuals }, frame) =>
  frames[frame].samples.flatMap((sample, run) => (sample ? bodiesOf(sample, visuals, run) : []));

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
