// Joins the keys, the buttons and the gestures to the stage.

import { element, onClick } from "viewer/dom.js";
import { steer } from "viewer/gestures.js";
import { bindKeys } from "viewer/keys.js";

/** @import { Grab } from "viewer/gestures.js" */
/** @import { Stage } from "viewer/stage.js" */

/** What one press does: it orbits as a drag of so many pixels, pans by a share of the height, or zooms by a factor. */
const PRESS = { orbit: 20, pan: 0.04, zoom: 1.15 };
/** Where each key sends the camera, rightward and upward. */
const DIRECTIONS = { w: [0, 1], a: [-1, 0], s: [0, -1], d: [1, 0] };

/** @type {(stage: Stage, grab?: Grab) => void} */
export function control(stage, grab) {
  const { camera } = stage;
  /** @type {(move: () => void) => () => void} */
  const moving = (move) => () => {
    move();
    stage.redraw();
  };
  /** @type {(name: (key: string) => string, move: (x: number, y: number) => void) => Record<string, () => void>} */
  const compass = (name, move) =>
    Object.fromEntries(
      Object.entries(DIRECTIONS).map(([key, [x, y]]) => [name(key), moving(() => move(-x, y))]),
    );
  const orbits = compass(String, (x, y) => camera.orbit(x * PRESS.orbit, y * PRESS.orbit));
  const pans = compass(
    (key) => key.toUpperCase(),
    (x, y) => camera.pan(x * PRESS.pan, y * PRESS.pan),
  );
  const [nearer, farther] = [1 / PRESS.zoom, PRESS.zoom].map((factor) => moving(() => camera.zoom(factor)));
  const reframe = () => stage.reframe();
  const deselect = () => stage.select(undefined);

  bindKeys([
    { does: "Orbit", label: "WASD", keys: orbits },
    { does: "Pan", label: "Shift WASD", keys: pans },
    { does: "Zoom", label: "+ −", keys: { "+": nearer, "=": nearer, "-": farther, _: farther } },
    { does: "Frame", label: "F", keys: { f: reframe, F: reframe } },
    {
      does: "Next, previous body",
      label: "N P",
      keys: { n: () => stage.selectNext(1), p: () => stage.selectNext(-1) },
    },
    { does: "No body", label: "Esc", keys: { Escape: deselect } },
    { does: "This list", label: "?", keys: { "?": toggleHelp } },
  ]);
  onClick("frame", reframe);
  onClick("close", deselect);
  onClick("ask", toggleHelp);
  element("overlays", HTMLElement).addEventListener("change", () => stage.redraw());
  steer(stage.canvas, camera, { moved: () => stage.redraw(), clicked: (x, y) => stage.selectAt(x, y), grab });
}

function toggleHelp() {
  const help = element("help", HTMLElement);
  help.hidden = !help.hidden;
  element("ask", HTMLElement).ariaExpanded = String(!help.hidden);
  help.scrollIntoView({ block: "nearest" });
}
