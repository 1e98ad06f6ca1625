// Makes the surface of a rope, some cloth or a soft solid from its particles.

import { add, boundsOf, cross, normalize, scale, subtract } from "viewer/maths.js";
import { indices, vectors } from "viewer/recording.js";
import { ringsOf, shadingOf, surfaceAt } from "viewer/surface.js";

/** @import { Vec3 } from "viewer/maths.js" */
/** @import { Body, Deformation, SoftMesh } from "viewer/recording.js" */
/** @import { Surface } from "viewer/surface.js" */

/** @typedef {(particles: Vec3[]) => Surface} Builder */

/** Soft meshes are coarse, so only faces that meet at more than 50 degrees, at rest, make a crease. */
const CREASE_COSINE = Math.cos((5 * Math.PI) / 18);
/** Faces round a rope. */
const SIDES = 6;

/**
 * The builder of each mesh in each run, which holds until its tears change.
 * @type {WeakMap<SoftMesh, { tears: string, build: Builder }[]>}
 */
const builders = new WeakMap();

/**
 * In the world, and not in the body's frame. A rigid body has none.
 * @type {(body: Body) => Surface | undefined}
 */
export function softSurfaceOf({ visual: { soft }, run, deformation, particles }) {
  if (!soft || !deformation) return undefined;
  const runs = builders.get(soft) ?? [];
  const tears = `${deformation.gone} ${deformation.exposed}`;
  if (runs[run]?.tears !== tears) runs[run] = { tears, build: builderOf(soft, deformation) };
  builders.set(soft, runs);
  return runs[run].build(particles);
}

/** @type {(mesh: SoftMesh, deformation: Deformation) => Builder} */
function builderOf({ kind, radius, rest, facets, skin }, { gone, exposed }) {
  const lost = new Set(indices(gone));
  const rings = [...ringsOf(facets).filter((_, place) => !lost.has(place)), ...ringsOf(exposed)];
  if (kind === "rope") return (particles) => tubes(rings, particles, radius);
  /** @type {(particles: Vec3[]) => Vec3[]} */
  const verticesAt = skin ? skinner(indices(skin.corners), vectors(skin.weights)) : (particles) => particles;
  const shading = shadingOf(verticesAt(vectors(rest)), rings, CREASE_COSINE);
  return (particles) => surfaceAt(shading, verticesAt(particles));
}

/**
 * Each vertex of a skin keeps its barycentric coordinates in one tetrahedron.
 * @type {(corners: Uint32Array, weights: Vec3[]) => (particles: Vec3[]) => Vec3[]}
 */
const skinner = (corners, weights) => (particles) =>
  weights.map((shares, vertex) => {
    const first = particles[corners[4 * vertex]];
    return shares.reduce(
      (sum, share, k) => add(sum, scale(subtract(particles[corners[4 * vertex + k + 1]], first), share)),
      first,
    );
  });

/**
 * A tube with pointed ends round each edge. The edge is its crease, so that a rope thinner than a pixel shows.
 * @type {(edges: number[][], particles: Vec3[], radius: number) => Surface}
 */
function tubes(edges, particles, radius) {
  /** @type {number[]} */
  const vertices = [];
  /** @type {(centre: Vec3, normal: Vec3) => void} */
  const vertex = (centre, normal) => void vertices.push(...add(centre, scale(normal, radius)), ...normal);
  for (const [a, b] of edges.map((edge) => edge.map((index) => particles[index]))) {
    const along = normalize(subtract(b, a));
    const u = normalize(cross(along, Math.abs(along[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0]));
    const v = cross(along, u);
    const spokes = Array.from({ length: SIDES }, (_, side) => {
      const angle = (2 * Math.PI * side) / SIDES;
      return add(scale(u, Math.cos(angle)), scale(v, Math.sin(angle)));
    });
    spokes.forEach((spoke, side) => {
      const next = spokes[(side + 1) % SIDES];
      for (const normal of [scale(along, -1), next, spoke, spoke, next]) vertex(a, normal);
      vertex(b, next);
      vertex(a, spoke);
      for (const normal of [next, spoke, spoke, next, along]) vertex(b, normal);
    });
  }
  const faceVertices = vertices.length / 6;
  for (const [a, b] of edges) vertices.push(...particles[a], 0, 0, 0, ...particles[b], 0, 0, 0);
  return {
    vertices: new Float32Array(vertices),
    faceVertices,
    creaseVertices: 2 * edges.length,
    bounds: boundsOf(particles),
    ball: false,
  };
}
