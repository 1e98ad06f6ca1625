// A camera that orbits a shot. The user's pan and zoom are kept relative to the shot, so they last while it moves.

import {
  add,
  clamp,
  cross,
  dot,
  length,
  multiply,
  normalize,
  perspective,
  scale,
  subtract,
  viewFrom,
} from "viewer/maths.js";

/** @import { Sphere } from "viewer/bounds.js" */
/** @import { Vec3 } from "viewer/maths.js" */

/** @typedef {{ x: number, y: number, width: number, height: number }} Area In pixels from the canvas's top left. */

/** From the bottom of the picture to the top, in radians. */
const FIELD_OF_VIEW = 0.6;
const RADIANS_A_PIXEL = 0.006;
/** Short of straight up, where "right" has no meaning. */
const STEEPEST = 1.55;
const FIRST_VIEW = { yaw: 0.6, pitch: 0.42 };
/** In metres. */
const DISTANCES = { least: 1e-3, most: 1e7 };

export class Camera {
  /** @type {Vec3} */
  up = [0, 1, 0];
  yaw = FIRST_VIEW.yaw;
  pitch = FIRST_VIEW.pitch;
  /** Set by `look`: the camera then stays where it was put. */
  #isPinned = false;
  /** @type {Vec3} */
  #centre = [0, 0, 0];
  /** The distance from which the shot just fits. */
  #range = 10;
  /** Where the target is drawn, from -1 to 1 across the canvas and up it. @type {[number, number]} */
  #lensShift = [0, 0];
  /** In ranges. @type {Vec3} */
  #pan = [0, 0, 0];
  #zoom = 1;

  /**
   * Takes the first view of a scene.
   * @param {Vec3} up
   */
  reset(up) {
    Object.assign(this, FIRST_VIEW, { up });
    this.release();
  }

  /** With `east`, two level directions at right angles. */
  get south() {
    return normalize(cross(Math.abs(this.up[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0], this.up));
  }

  get east() {
    return cross(this.up, this.south);
  }

  /** @type {(yaw: number, pitch: number) => Vec3} */
  direction(yaw, pitch) {
    const level = add(scale(this.east, Math.sin(yaw)), scale(this.south, Math.cos(yaw)));
    return add(scale(level, Math.cos(pitch)), scale(this.up, Math.sin(pitch)));
  }

  get back() {
    return this.direction(this.yaw, this.pitch);
  }

  get target() {
    return add(this.#centre, scale(this.#pan, this.#range));
  }

  get distance() {
    return this.#range * this.#zoom;
  }

  get eye() {
    return add(this.target, scale(this.back, this.distance));
  }

  /** @param {number} aspect */
  matrix(aspect) {
    const lens = perspective(FIELD_OF_VIEW, aspect, this.distance / 50, this.distance * 200, this.#lensShift);
    return multiply(lens, viewFrom(this.eye, this.back, this.up));
  }

  /**
   * The direction from the eye through a pixel.
   * @type {(x: number, y: number, canvas: Area) => Vec3}
   */
  ray(x, y, { width, height }) {
    const [across, upward] = [
      (2 * x) / width - 1 - this.#lensShift[0],
      1 - (2 * y) / height - this.#lensShift[1],
    ];
    const right = normalize(cross(this.up, this.back));
    const offset = add(scale(right, (across * width) / height), scale(cross(this.back, right), upward));
    return normalize(subtract(scale(offset, Math.tan(FIELD_OF_VIEW / 2)), this.back));
  }

  /**
   * Fits a shot into part of the canvas. The lens shifts and the camera does not turn, so orbits stay round the shot.
   * @type {(shot: Sphere, area: Area, canvas: Area) => void}
   */
  fit({ centre, radius }, { x, y, width, height }, canvas) {
    if (this.#isPinned) return;
    const tangent = (Math.tan(FIELD_OF_VIEW / 2) * Math.max(Math.min(width, height), 1)) / canvas.height;
    this.#centre = centre;
    this.#range = radius / Math.sin(Math.atan(tangent));
    this.#lensShift = [(2 * x + width) / canvas.width - 1, 1 - (2 * y + height) / canvas.height];
  }

  /**
   * Pins the camera, with the target in the middle of the whole canvas.
   * @type {(eye: Vec3, target: Vec3) => void}
   */
  look(eye, target) {
    const back = subtract(eye, target);
    this.release();
    this.#isPinned = true;
    this.#centre = target;
    this.#range = length(back) || 1;
    this.#lensShift = [0, 0];
    this.yaw = Math.atan2(dot(back, this.east), dot(back, this.south));
    this.pitch = clamp(Math.asin(clamp(dot(back, this.up) / this.#range, -1, 1)), -STEEPEST, STEEPEST);
  }

  /** Forgets the pan and the pin, which could each keep the shot out of sight. */
  recentre() {
    this.#isPinned = false;
    this.#pan = [0, 0, 0];
  }

  /** Forgets the zoom as well. */
  release() {
    this.recentre();
    this.#zoom = 1;
  }

  /** @type {(x: number, y: number) => void} */
  orbit(x, y) {
    this.yaw -= x * RADIANS_A_PIXEL;
    this.pitch = clamp(this.pitch + y * RADIANS_A_PIXEL, -STEEPEST, STEEPEST);
  }

  /**
   * Slides the scene by shares of the picture's height.
   * @type {(x: number, y: number) => void}
   */
  pan(x, y) {
    const height = 2 * this.#zoom * Math.tan(FIELD_OF_VIEW / 2);
    const right = normalize(cross(this.up, this.back));
    this.#pan = add(this.#pan, add(scale(right, -x * height), scale(cross(this.back, right), y * height)));
  }

  /** @param {number} factor Of the distance. */
  zoom(factor) {
    this.#zoom = clamp(this.distance * factor, DISTANCES.least, DISTANCES.most) / this.#range;
  }
}
