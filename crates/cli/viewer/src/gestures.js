// The gestures of the mouse and of fingers on the canvas.

/** @import { Camera } from "viewer/camera.js" */

/** @typedef {{ move: (x: number, y: number) => void, release: () => void }} Grip A hold on a body. */
/** @typedef {(x: number, y: number) => Grip | undefined} Grab Takes hold of what is at a pixel, if it can. */

/** A press that travels fewer pixels than this is a click. A finger is less steady than a mouse. */
const CLICK_TRAVEL = { mouse: 4, other: 10 };

/**
 * Drag to orbit; drag with another button, Shift or two fingers to pan; scroll or pinch to zoom. A plain drag that starts
 * on what can be grabbed pulls that instead.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {{ moved: () => void, clicked: (x: number, y: number) => void, grab?: Grab }} on
 */
export function steer(canvas, camera, on) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  /** How much farther the press may travel and still be a click. */
  let slack = 0;
  /** @type {Grip | undefined} */
  let grip;
  const letGo = () => {
    grip?.release();
    grip = undefined;
  };
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    const mayClick = pressed.size === 1 && event.button === 0;
    slack = mayClick ? CLICK_TRAVEL[event.pointerType === "mouse" ? "mouse" : "other"] : 0;
    letGo();
    if (mayClick && !event.shiftKey) grip = on.grab?.(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointermove", (event) => {
    const before = pressed.get(event.pointerId);
    if (!before) return;
    pressed.set(event.pointerId, event);
    slack -= gap(event, before);
    if (slack > 0) return;
    if (grip) return grip.move(event.offsetX, event.offsetY);
    const [x, y] = [event.clientX - before.clientX, event.clientY - before.clientY];
    const other = [...pressed.values()].find((finger) => finger !== event);
    if (other) camera.zoom((gap(before, other) || 1) / (gap(event, other) || 1));
    const height = canvas.clientHeight * pressed.size;
    if (other || event.shiftKey || event.buttons !== 1) camera.pan(x / height, y / height);
    else camera.orbit(x, y);
    on.moved();
  });
  canvas.addEventListener("pointerup", (event) => {
    letGo();
    if (pressed.delete(event.pointerId) && slack > 0) on.clicked(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointercancel", (event) => {
    letGo();
    pressed.delete(event.pointerId);
  });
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
