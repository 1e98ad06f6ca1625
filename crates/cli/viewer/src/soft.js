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
const SIDES = 8;
/** The rings of a capsule from tip to tip: the end that each is at, and its latitude in eighths of a turn. */
const RINGS = [0, 0, 0, 1, 1, 1].map((end, ring) => ({ end, latitude: ring - 2 - end }));
/** Its triangles, with each corner's end and its normal: across the edge on two axes, and then along it. */
const CAPSULE = Array.from({ length: SIDES * (RINGS.length - 1) }).flatMap((_, face) =>
  [0, 1, 3, 0, 3, 2].map((corner) => {
    const { end, latitude } = RINGS[Math.floor(face / SIDES) + (corner >> 1)];
    const [bearing, height] = [(2 * Math.PI * (face + (corner & 1))) / SIDES, (latitude * Math.PI) / 4];
    return [
      end,
      Math.cos(bearing) * Math.cos(height),
      Math.sin(bearing) * Math.cos(height),
      Math.sin(height),
    ];
  }),
);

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
  if (kind === "rope") return (particles) => capsules(rings, particles, radius);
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
 * A capsule round each edge. The edge is its crease, so that a rope thinner than a pixel shows.
 * @type {(edges: number[][], particles: Vec3[], radius: number) => Surface}
 */
function capsules(edges, particles, radius) {
  const faceVertices = edges.length * CAPSULE.length;
  const vertices = new Float32Array(6 * (faceVertices + 2 * edges.length));
  edges.forEach(([from, to], edge) => {
    const ends = [particles[from], particles[to]];
    const along = normalize(subtract(ends[1], ends[0]));
    const u = normalize(cross(along, Math.abs(along[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0]));
    const v = cross(along, u);
    CAPSULE.forEach(([end, x, y, z], corner) => {
      const first = 6 * (edge * CAPSULE.length + corner);
      for (let axis = 0; axis < 3; axis++) {
        const normal = x * u[axis] + y * v[axis] + z * along[axis];
        vertices[first + axis] = ends[end][axis] + radius * normal;
        vertices[first + 3 + axis] = normal;
      }
    });
    for (const end of [0, 1]) vertices.set(ends[end], 6 * (faceVertices + 2 * edge + end));
  });
  return {
    vertices,
    faceVertices,
    creaseVertices: 2 * edges.length,
    bounds: boundsOf(particles),
    ball: false,
  };
}
