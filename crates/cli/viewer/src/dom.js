// Finding and filling the page's elements. Whatever comes from a user's file goes in through `textContent`.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page lacks #${id}.`);
  return found;
}

/** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
export function tagged(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Shows an element with some text. Text that is already there is left, or a screen reader would say it again.
 * @type {(id: string, text: string) => void}
 */
export function write(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
  target.hidden = false;
}

/** @type {(id: string, action: () => void) => void} */
export const onClick = (id, action) => element(id, HTMLElement).addEventListener("click", () => action());
