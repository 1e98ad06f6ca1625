// Draws a scene: the shadow map, the ground, bodies, their creases and the overlays. Also picks.

import { Batch, idTarget, Program, shadowTarget } from "viewer/gl.js";
import { add, compose, dot, multiply, orthographic, rotate, viewFrom } from "viewer/maths.js";
import { GROUND, HAZE } from "viewer/palette.js";
import * as shaders from "viewer/shaders.js";

/** @import { Area, Camera } from "viewer/camera.js" */
/** @import { Uniforms } from "viewer/gl.js" */
/** @import { Vec3 } from "viewer/maths.js" */
/** @import { Body } from "viewer/recording.js" */
/** @import { Surface } from "viewer/surface.js" */

/** @typedef {"solid" | "ghost" | "outline" | "sensor"} Style */
/** @typedef {{ body: Body, colour: Vec3, style: Style, surface?: Surface }} Drawable A soft body has a surface. */
/** @typedef {{ floor: number, gridStep: number }} Ground The height of the grid, and the side of its cells. */
/** @typedef {Map<Surface, number[]>} Instances For each surface in use, the attributes of its instances. */

const SHADOW_SIZE = 2048;
/** @type {Record<Style, number>} */
const OPACITY = { solid: 1, ghost: 0.45, outline: 0, sensor: 0.15 };
const STYLES = /** @type {Style[]} */ (Object.keys(OPACITY));
/**
 * Ghosts stand back by this share of their distance. Where two runs have only just parted, a ghost would otherwise
 * film over its solid in patches, and neither would have the colour that the legend gives.
 */
const GHOST_RECESS = 0.005;
/** The sun's bearing and height, in radians: over the left shoulder of the first view. */
const SUN = { yaw: -0.55, pitch: 0.9 };
/** The position, rotation and scale of a surface that is already in the world. */
const UNMOVED = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];
const SQUARE = new Float32Array([-1, -1, 1, -1, -1, 1, 1, 1]);

/** @type {(gl: WebGL2RenderingContext, vertices: Float32Array) => Batch} */
const bodyBatch = (gl, vertices) => new Batch(gl, vertices, [3, 3], [3, 4, 3, 4, 3]);

export class Renderer {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl) throw new Error("This page needs WebGL2, which the browser does not offer.");
    this.gl = gl;
    this.canvas = canvas;
    this.camera = camera;
    /** @type {Surface[]} */
    this.surfaces = [];
    this.programs = {
      body: new Program(gl, shaders.BODY_VERTEX, shaders.BODY_FRAGMENT),
      crease: new Program(gl, shaders.BODY_VERTEX, shaders.CREASE_FRAGMENT),
      depth: new Program(gl, shaders.BODY_VERTEX, shaders.DEPTH_FRAGMENT),
      id: new Program(gl, shaders.BODY_VERTEX, shaders.ID_FRAGMENT),
      ground: new Program(gl, shaders.GROUND_VERTEX, shaders.GROUND_FRAGMENT),
      stroke: new Program(gl, shaders.STROKE_VERTEX, shaders.STROKE_FRAGMENT),
    };
    /** @type {Map<Surface, Batch>} */
    this.batches = new Map();
    this.softBatch = bodyBatch(gl, new Float32Array());
    this.groundBatch = new Batch(gl, SQUARE, [2], [1]);
    this.strokeBatch = new Batch(gl, SQUARE, [2], [3, 3, 4]);
    this.shadowTarget = shadowTarget(gl, SHADOW_SIZE);
    this.idTarget = idTarget(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.disable(gl.DITHER);
    // Faces step back a little, so that their creases show.
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(1, 1);
  }

  /**
   * Takes the surfaces that parts refer to. Those that it has already are not sent again.
   * @param {Surface[]} surfaces
   */
  load(surfaces) {
    this.surfaces = surfaces;
    this.batches = new Map(
      surfaces.map((surface) => [surface, this.batches.get(surface) ?? bodyBatch(this.gl, surface.vertices)]),
    );
  }

  /** @type {(drawables: Drawable[], strokes: number[], ground: Ground) => void} */
  draw(drawables, strokes, { floor, gridStep }) {
    const { gl, canvas, programs } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const uniforms = { ...this.#uniforms(), gridStep };
    const [solids, ghosts, outlines, sensors] = STYLES.map((style) => this.#instances(drawables, [style]));

    this.#begin(this.shadowTarget, [0, 0, SHADOW_SIZE, SHADOW_SIZE], HAZE);
    programs.depth.use({ matrix: uniforms.sunMatrix });
    this.#faces(solids);

    this.#begin(null, [0, 0, width, height], HAZE);
    this.#backdrop(uniforms, floor);
    programs.body.use(uniforms);
    this.#faces(solids);
    gl.depthMask(false);
    this.#faces(sensors);
    programs.body.use({ recess: GHOST_RECESS });
    this.#faces(ghosts);
    // The offset should not apply to lines, but with it SwiftShader draws some hidden ones.
    gl.disable(gl.POLYGON_OFFSET_FILL);
    programs.crease.use(uniforms);
    for (const instances of [solids, ghosts, outlines, sensors]) this.#creases(instances);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    this.#strokes(uniforms, strokes);
    gl.depthMask(true);
  }

  /**
   * The body at each pixel of part of the canvas, in rows from the bottom. Each is drawn in a colour that encodes its
   * place in the list.
   * @type {(drawables: Drawable[], area: Area) => (Body | undefined)[]}
   */
  identify(drawables, area) {
    const { gl } = this;
    const { clientWidth, clientHeight } = this.canvas;
    const [x, y] = [area.x, area.y].map(Math.floor);
    const [width, height] = [area.width, area.height].map((side) => Math.max(Math.floor(side), 1));
    // The viewport is shifted so that the target holds only the pixels asked for.
    this.#begin(
      this.idTarget(width, height),
      [-x, y + height - clientHeight, clientWidth, clientHeight],
      [0, 0, 0],
    );
    this.programs.id.use(this.#uniforms());
    this.#faces(this.#instances(drawables, ["solid"]));
    this.programs.id.use({ recess: GHOST_RECESS });
    this.#faces(this.#instances(drawables, ["ghost"]));
    const pixels = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const bodies = new Array(width * height).fill(undefined);
    new Uint32Array(pixels.buffer).forEach((pixel, place) => {
      const id = pixel & 0xffffff;
      if (id > 0) bodies[place] = drawables[id - 1]?.body;
    });
    return bodies;
  }

  #uniforms() {
    const { camera, canvas } = this;
    const { eye, target, up, east, south, distance } = camera;
    const sun = camera.direction(SUN.yaw, SUN.pitch);
    return {
      ...{ eye, target, up, east, south, sun },
      matrix: camera.matrix(canvas.clientWidth / canvas.clientHeight),
      sunMatrix: multiply(orthographic(distance, 8 * distance), viewFrom(target, sun, up)),
      shadowTexel: (2 * distance) / SHADOW_SIZE,
      range: distance,
      recess: 0,
      screen: [canvas.clientWidth, canvas.clientHeight],
      ground: GROUND,
      haze: HAZE,
    };
  }

  /** @type {(drawables: Drawable[], styles: Style[]) => Instances} */
  #instances(drawables, styles) {
    /** @type {Instances} */
    const instances = new Map();
    drawables.forEach((drawable, index) => {
      const { position, rotation, visual } = drawable.body;
      const isStatic = visual.kind === "static";
      /** @type {(surface: Surface, style: Style, placement: number[]) => void} */
      const place = (surface, style, placement) => {
        const list = instances.get(surface) ?? [];
        instances.set(surface, list);
        list.push(...placement, ...drawable.colour, OPACITY[style]);
        list.push(index + 1, +isStatic, +(surface.ball && visual.parts.length === 1 && !isStatic));
      };
      if (drawable.surface && styles.includes(drawable.style))
        place(drawable.surface, drawable.style, UNMOVED);
      for (const part of visual.parts) {
        const style = part.sensor ? "sensor" : drawable.style;
        if (!styles.includes(style)) continue;
        const centre = add(position, rotate(rotation, part.position));
        place(this.surfaces[part.mesh], style, [
          ...centre,
          ...compose(rotation, part.rotation),
          ...part.scale,
        ]);
      }
    });
    return instances;
  }

  /** @type {(target: WebGLFramebuffer | null, viewport: [number, number, number, number], colour: Vec3) => void} */
  #begin(target, viewport, colour) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(...viewport);
    gl.clearColor(...colour, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /**
   * The ground is no body, so it hides nothing that falls through it.
   * @type {(uniforms: Uniforms, floor: number) => void}
   */
  #backdrop(uniforms, floor) {
    const { gl, camera } = this;
    if (dot(camera.eye, camera.up) < floor) return;
    gl.depthMask(false);
    this.programs.ground.use(uniforms);
    this.groundBatch.draw(gl.TRIANGLE_STRIP, 0, 4, [floor]);
    gl.depthMask(true);
  }

  /** @type {(surface: Surface) => Batch} */
  #batchOf(surface) {
    return this.batches.get(surface) ?? this.softBatch.load(surface.vertices);
  }

  /** @param {Instances} instances */
  #faces(instances) {
    for (const [surface, list] of instances) {
      this.#batchOf(surface).draw(this.gl.TRIANGLES, 0, surface.faceVertices, list);
    }
  }

  /** @param {Instances} instances */
  #creases(instances) {
    for (const [surface, list] of instances) {
      this.#batchOf(surface).draw(this.gl.LINES, surface.faceVertices, surface.creaseVertices, list);
    }
  }

  /**
   * Contacts and joints lie between and inside bodies, so hidden strokes still show, fainter.
   * @type {(uniforms: Uniforms, strokes: number[]) => void}
   */
  #strokes(uniforms, strokes) {
    const { gl } = this;
    for (const [depthTest, opacity] of [
      [gl.GREATER, 0.4],
      [gl.LEQUAL, 1],
    ]) {
      gl.depthFunc(depthTest);
      this.programs.stroke.use({ ...uniforms, opacity });
      this.strokeBatch.draw(gl.TRIANGLE_STRIP, 0, 4, strokes);
    }
  }
}
