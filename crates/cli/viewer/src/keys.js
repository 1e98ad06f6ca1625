// The keyboard: which keys are the page's and which a control's, and the list that tells the user of them.

import { element, tagged } from "viewer/dom.js";

/**
 * One line of the list of keys.
 * @typedef {object} Binding
 * @property {string} does
 * @property {string} label The keys as the user is told of them, with spaces between.
 * @property {Record<string, () => void>} keys By `KeyboardEvent.key`. A letter is a capital just when Shift is down.
 */

/** @type {Map<string, () => void>} */
const actions = new Map();
/**
 * Whether the focus got where it is by a pointer. `:focus-visible` cannot tell: it comes to match at the first key.
 */
let focusWasClicked = false;

/** @param {Binding[]} bindings */
export function bindKeys(bindings) {
  for (const { does, label, keys } of bindings) {
    for (const [key, action] of Object.entries(keys)) actions.set(key, action);
    const caps = label.split(" ").map((cap) => tagged("kbd", cap));
    element("keys", HTMLElement).append(tagged("dt", does), tagged("dd", ...caps));
  }
}

/** @type {(event: KeyboardEvent) => boolean} */
function belongsToControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("textarea, input:not([type=checkbox], [type=range])")) return true;
  if (focusWasClicked) return false;
  return target.matches("select") || (key === " " && target.matches("button, summary, [type=checkbox]"));
}

/** Caps Lock does not count as Shift. @type {(event: KeyboardEvent) => string} */
const nameOf = ({ key, shiftKey }) =>
  key.length > 1 ? key : shiftKey ? key.toUpperCase() : key.toLowerCase();

addEventListener("pointerdown", () => {
  focusWasClicked = true;
});
addEventListener("keydown", (event) => {
  if (event.key === "Tab") focusWasClicked = false;
  const action = actions.get(nameOf(event));
  if (!action || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
  event.preventDefault();
  if (event.key === " ") {
    // Some browsers press the control that has the focus when Space comes up, whatever was done as it went down.
    if (focusWasClicked && event.target instanceof HTMLElement) event.target.blur();
    if (event.repeat) return;
  }
  action();
});
