// Makes a bare triangle mesh fit to draw: smooth where it curves gently, outlined where it creases.

import { boundsOf, cross, dot, length, normalize, subtract } from "viewer/maths.js";
import { indices, vectors } from "viewer/recording.js";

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

/**
 * How a mesh is shaded, which holds however its points then move.
 * @typedef {object} Shading
 * @property {number[][]} rings The corners of each face.
 * @property {number[][]} smoothed For each of those corners in turn, the faces that share its normal.
 * @property {number[]} creases The two ends of each.
 */

/** Faces that meet at more than 30 degrees make a crease. */
const CREASE_COSINE = Math.cos(Math.PI / 6);
/** Smoothing a vertex takes the square of its count of faces, so the hub of a great fan stays flat. */
const MOST_SMOOTHED_FACES = 64;

/** @type {(points: Vec3[], ring: number[]) => Vec3} */
const areaOf = (points, [a, b, c]) => cross(subtract(points[b], points[a]), subtract(points[c], points[a]));

/** @type {(base64: string) => number[][]} */
export function ringsOf(base64) {
  const all = indices(base64);
  return Array.from({ length: all.length / 3 }, (_, i) => [...all.subarray(3 * i, 3 * i + 3)]);
}

/** @type {(mesh: Mesh) => Surface} */
export function surfaceOf(mesh) {
  const points = vectors(mesh.points);
  return { ...surfaceAt(shadingOf(points, ringsOf(mesh.triangles)), points), ball: mesh.ball };
}

/** @type {(points: Vec3[], rings: number[][], creaseCosine?: number) => Shading} */
export function shadingOf(points, rings, creaseCosine = CREASE_COSINE) {
  const faces = rings
    .map((ring) => ({ ring, normal: normalize(areaOf(points, ring)) }))
    .filter((face) => length(face.normal) > 0);

  /** @type {number[][]} */
  const around = points.map(() => []);
  faces.forEach(({ ring }, face) => {
    for (const index of ring) around[index].push(face);
  });
  const smoothed = faces.flatMap(({ ring, normal }, face) =>
    ring.map((index) =>
      around[index].length > MOST_SMOOTHED_FACES
        ? [face]
        : around[index].filter((other) => dot(faces[other].normal, normal) > creaseCosine),
    ),
  );
  return {
    rings: faces.map((face) => face.ring),
    smoothed,
    creases: creasesOf(faces, points.length, creaseCosine),
  };
}

/**
 * A soft body does this for each picture, so it makes no list for each corner.
 * @type {(shading: Shading, points: Vec3[]) => Surface}
 */
export function surfaceAt({ rings, smoothed, creases }, points) {
  const areas = rings.map((ring) => areaOf(points, ring));
  const vertices = new Float32Array(6 * (smoothed.length + creases.length));
  smoothed.forEach((faces, corner) => {
    let [x, y, z] = [0, 0, 0];
    for (const face of faces) {
      x += areas[face][0];
      y += areas[face][1];
      z += areas[face][2];
    }
    vertices.set(points[rings[Math.floor(corner / 3)][corner % 3]], 6 * corner);
    vertices.set(normalize([x, y, z]), 6 * corner + 3);
  });
  creases.forEach((index, end) => {
    vertices.set(points[index], 6 * (smoothed.length + end));
  });
  return {
    vertices,
    faceVertices: smoothed.length,
    creaseVertices: creases.length,
    bounds: boundsOf(points),
    ball: false,
  };
}

/**
 * The two ends of each edge that does not join two faces smoothly.
 * @param {{ ring: number[], normal: Vec3 }[]} faces
 * @param {number} pointCount
 * @param {number} creaseCosine
 */
function creasesOf(faces, pointCount, creaseCosine) {
  /** @type {Map<number, Vec3>} */
  const sharp = new Map();
  for (const { ring, normal } of faces) {
    ring.forEach((from, i) => {
      const to = ring[(i + 1) % 3];
      const edge = Math.min(from, to) * pointCount + Math.max(from, to);
      const other = sharp.get(edge);
      if (other && dot(other, normal) > creaseCosine) sharp.delete(edge);
      else sharp.set(edge, normal);
    });
  }
  return [...sharp.keys()].flatMap((edge) => [Math.floor(edge / pointCount), edge % pointCount]);
}
