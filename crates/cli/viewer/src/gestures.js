// The gestures of the mouse and of fingers on the canvas.

/** @import { Camera } from "viewer/camera.js" */

/** A press that travels fewer pixels than this is a click. A finger is less steady than a mouse. */
const CLICK_TRAVEL = { mouse: 4, other: 10 };

/**
 * Drag to orbit; drag with another button, Shift or two fingers to pan; scroll or pinch to zoom.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {{ moved: () => void, clicked: (x: number, y: number) => void }} on
 */
export function steer(canvas, camera, on) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  /** How much farther the press may travel and still be a click. */
  let slack = 0;
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    const mayClick = pressed.size === 1 && event.button === 0;
    slack = mayClick ? CLICK_TRAVEL[event.pointerType === "mouse" ? "mouse" : "other"] : 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const before = pressed.get(event.pointerId);
    if (!before) return;
    pressed.set(event.pointerId, event);
    slack -= gap(event, before);
    if (slack > 0) return;
    const [x, y] = [event.clientX - before.clientX, event.clientY - before.clientY];
    const other = [...pressed.values()].find((finger) => finger !== event);
    if (other) camera.zoom((gap(before, other) || 1) / (gap(event, other) || 1));
    const height = canvas.clientHeight * pressed.size;
    if (other || event.shiftKey || event.buttons !== 1) camera.pan(x / height, y / height);
    else camera.orbit(x, y);
    on.moved();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && slack > 0) on.clicked(event.offsetX, event.offsetY);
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
