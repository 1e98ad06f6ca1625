// A camera that orbits a point, and the gestures that move it.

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

/** @import { Vec3 } from "viewer/maths.js" */

/** From the bottom of the picture to the top, in radians. */
const FIELD_OF_VIEW = 0.6;
const RADIANS_A_PIXEL = 0.006;
/** Short of straight up, where "right" has no meaning. */
const STEEPEST = 1.55;
/** A press that travels fewer pixels than this is a click. */
const CLICK_TRAVEL = 4;

export class Camera {
  /** @type {Vec3} */
  target = [0, 0, 0];
  distance = 10;
  yaw = 0.6;
  pitch = 0.42;

  /** @param {Vec3} up */
  constructor(up) {
    this.up = up;
    /** Two level directions at right angles. */
    this.south = normalize(cross(Math.abs(up[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0], up));
    this.east = cross(up, this.south);
  }

  /** @type {(yaw: number, pitch: number) => Vec3} */
  direction(yaw, pitch) {
    const level = add(scale(this.east, Math.sin(yaw)), scale(this.south, Math.cos(yaw)));
    return add(scale(level, Math.cos(pitch)), scale(this.up, Math.sin(pitch)));
  }

  get back() {
    return this.direction(this.yaw, this.pitch);
  }

  get eye() {
    return add(this.target, scale(this.back, this.distance));
  }

  /** @param {number} aspect */
  matrix(aspect) {
    const lens = perspective(FIELD_OF_VIEW, aspect, this.distance / 50, this.distance * 200);
    return multiply(lens, viewFrom(this.eye, this.back, this.up));
  }

  /** @type {(eye: Vec3, target: Vec3) => void} */
  look(eye, target) {
    const back = subtract(eye, target);
    this.target = target;
    this.distance = length(back) || 1;
    this.yaw = Math.atan2(dot(back, this.east), dot(back, this.south));
    this.pitch = clamp(Math.asin(clamp(dot(back, this.up) / this.distance, -1, 1)), -STEEPEST, STEEPEST);
  }

  /** @type {(low: Vec3, high: Vec3, aspect: number) => void} */
  fit(low, high, aspect) {
    const radius = length(subtract(high, low)) / 2 || 1;
    this.target = scale(add(low, high), 0.5);
    this.distance = (1.1 * radius) / Math.sin(FIELD_OF_VIEW / 2) / Math.min(aspect, 1);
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
    const height = 2 * this.distance * Math.tan(FIELD_OF_VIEW / 2);
    const right = normalize(cross(this.up, this.back));
    this.target = add(
      this.target,
      add(scale(right, -x * height), scale(cross(this.back, right), y * height)),
    );
  }

  /** @param {number} factor */
  zoom(factor) {
    this.distance = clamp(this.distance * factor, 1e-3, 1e7);
  }
}

/**
 * Drag to orbit; drag with another button, Shift or two fingers to pan; scroll or pinch to zoom.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {{ moved: () => void, clicked: (x: number, y: number) => void }} on
 */
export function steer(canvas, camera, on) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let travel = 0;
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    travel = pressed.size === 1 && event.button === 0 ? 0 : CLICK_TRAVEL;
  });
  canvas.addEventListener("pointermove", (event) => {
    const before = pressed.get(event.pointerId);
    if (!before) return;
    pressed.set(event.pointerId, event);
    travel += gap(event, before);
    if (travel < CLICK_TRAVEL) return;
    const [x, y] = [event.clientX - before.clientX, event.clientY - before.clientY];
    const other = [...pressed.values()].find((finger) => finger !== event);
    if (other) camera.zoom((gap(before, other) || 1) / (gap(event, other) || 1));
    const height = canvas.clientHeight * pressed.size;
    if (other || event.shiftKey || event.buttons !== 1) camera.pan(x / height, y / height);
    else camera.orbit(x, y);
    on.moved();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travel < CLICK_TRAVEL) on.clicked(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      camera.zoom(Math.exp(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.001 : 0.04)));
      on.moved();
    },
    { passive: false },
  );
}
