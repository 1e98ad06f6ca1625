// Makes a bare triangle mesh fit to draw: smooth where it curves gently, outlined where it creases.

import { add, boundsOf, cross, dot, length, normalize, subtract } from "viewer/maths.js";
import { bytes, vectors } from "viewer/recording.js";

/** @import { Vec3 } from "viewer/maths.js" */
/** @import { Mesh } from "viewer/recording.js" */

/**
 * @typedef {object} Surface
 * @property {Float32Array} vertices A position and a normal each: first the triangles', then the creases'.
 * @property {number} faceVertices
 * @property {number} creaseVertices
 * @property {[Vec3, Vec3]} bounds
 * @property {boolean} ball
 */

/** Faces that meet at more than 30 degrees make a crease. */
const CREASE_COSINE = Math.cos(Math.PI / 6);
/** Smoothing a vertex takes the square of its count of faces, so the hub of a great fan stays flat. */
const MOST_SMOOTHED_FACES = 64;

/**
 * @param {Mesh} mesh
 * @returns {Surface}
 */
export function surfaceOf(mesh) {
  const points = vectors(mesh.points);
  const indices = new Uint32Array(bytes(mesh.triangles));
  const faces = Array.from({ length: indices.length / 3 }, (_, i) => {
    const ring = [...indices.subarray(3 * i, 3 * i + 3)];
    const [a, b, c] = ring.map((index) => points[index]);
    const area = cross(subtract(b, a), subtract(c, a));
    return { ring, area, normal: normalize(area) };
  }).filter((face) => length(face.area) > 0);

  /** @type {(typeof faces)[]} */
  const around = points.map(() => []);
  for (const face of faces) for (const index of face.ring) around[index].push(face);

  /** @type {number[]} */
  const vertices = [];
  for (const face of faces) {
    for (const index of face.ring) {
      const near = around[index].length > MOST_SMOOTHED_FACES ? [face] : around[index];
      const smooth = near.filter((other) => dot(other.normal, face.normal) > CREASE_COSINE);
      vertices.push(...points[index], ...normalize(smooth.map((other) => other.area).reduce(add)));
    }
  }
  const ends = creases(faces, points.length);
  for (const index of ends) vertices.push(...points[index], 0, 0, 0);
  return {
    vertices: new Float32Array(vertices),
    faceVertices: 3 * faces.length,
    creaseVertices: ends.length,
    bounds: boundsOf(points),
    ball: mesh.ball,
  };
}

/**
 * The two ends of each edge that does not join two faces smoothly.
 * @param {{ ring: number[], normal: Vec3 }[]} faces
 * @param {number} pointCount
 */
function creases(faces, pointCount) {
  /** @type {Map<number, Vec3>} */
  const sharp = new Map();
  for (const { ring, normal } of faces) {
    ring.forEach((from, i) => {
      const to = ring[(i + 1) % 3];
      const edge = Math.min(from, to) * pointCount + Math.max(from, to);
      const other = sharp.get(edge);
      if (other && dot(other, normal) > CREASE_COSINE) sharp.delete(edge);
      else sharp.set(edge, normal);
    });
  }
  return [...sharp.keys()].flatMap((edge) => [Math.floor(edge / pointCount), edge % pointCount]);
}
