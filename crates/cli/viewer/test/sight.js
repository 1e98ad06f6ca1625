// What is on the screen, by the id buffer: the pixels that each body covers, whatever the camera meant to do.

import assert from "node:assert/strict";

/** @import { Page } from "playwright-core" */
/** @import { Stage } from "viewer/stage.js" */

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box In pixels. */
/**
 * @typedef {object} Sighting
 * @property {string} name
 * @property {Box | undefined} box Of its pixels, once any bodies that hide it wholly are taken away.
 * @property {boolean} inPlainView Whether it shows with none taken away.
 */

/** In pixels: the least target for a pointer in WCAG 2.2, criterion 2.5.8. */
const SPECK = 24;
/** The least side of a touch target in WCAG 2.2, criterion 2.5.5. */
const FINGER = 44;
const CONTROLS = "button, select, input, summary";

/**
 * Every body of the page that has a shape and is not static, as the next picture shows it.
 * @type {(page: Page) => Promise<Sighting[]>}
 */
export const sightings = (page) =>
  page.evaluate(async () => {
    /** @type {{ stage: Stage }} */
    const { stage } = await import("viewer/main.js");
    const { clientWidth: width, clientHeight: height } = stage.canvas;
    const all = stage.drawables;
    const movers = all.filter(
      ({ body: { visual } }) => visual.kind !== "static" && (visual.parts.length > 0 || visual.soft),
    );
    /** @type {Map<unknown, Box>} */
    const boxes = new Map();
    /** @param {typeof all} drawables */
    const look = (drawables) =>
      stage.identify({ x: 0, y: 0, width, height }, drawables).forEach((body, pixel) => {
        if (!body || body.visual.kind === "static") return;
        const [x, y] = [pixel % width, height - 1 - Math.floor(pixel / width)];
        const box = boxes.get(body) ?? { left: x, top: y, right: x, bottom: y };
        [box.left, box.right, box.top] = [Math.min(box.left, x), Math.max(box.right, x), y];
        boxes.set(body, box);
      });
    look(all);
    const plain = new Set(boxes.keys());
    for (let known = -1; boxes.size > known && boxes.size < movers.length; ) {
      known = boxes.size;
      look(movers.filter(({ body }) => !boxes.has(body)));
    }
    return movers.map(({ body }) => ({
      name: body.visual.name,
      box: boxes.get(body),
      inPlainView: plain.has(body),
    }));
  });

/** @type {(page: Page, selector: string) => Promise<Box[]>} */
export const boxesOf = (page, selector) =>
  page
    .locator(selector)
    .evaluateAll((all) =>
      all.filter((each) => each.checkVisibility()).map((each) => each.getBoundingClientRect().toJSON()),
    );

/** @type {(a: Box, b: Box) => boolean} */
export const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @type {(box: Box) => number} */
export const sizeOf = (box) => Math.max(box.right - box.left, box.bottom - box.top);

/** @type {(box: Box) => [number, number]} */
export const middleOf = (box) => [(box.left + box.right) / 2, (box.top + box.bottom) / 2];

/**
 * The box round the bodies with certain names, each of which must be on the screen.
 * @type {(seen: Sighting[], names?: RegExp) => Box}
 */
export function boxRound(seen, names = /^/) {
  const boxes = seen
    .filter(({ name }) => names.test(name))
    .map(({ name, box }) => box ?? assert.fail(`${name} is not on the screen`));
  assert.ok(boxes.length > 0, `no body is called ${names}`);
  return {
    left: Math.min(...boxes.map((box) => box.left)),
    top: Math.min(...boxes.map((box) => box.top)),
    right: Math.max(...boxes.map((box) => box.right)),
    bottom: Math.max(...boxes.map((box) => box.bottom)),
  };
}

/**
 * Asserts that some bodies are all on the screen, clear of its edges and of the cards, and together no speck.
 * @type {(page: Page, names?: RegExp) => Promise<Box>}
 */
export async function assertFramed(page, names = /^/) {
  const seen = await sightings(page);
  const box = boxRound(seen, names);
  const { width, height } = page.viewportSize() ?? assert.fail();
  const where = `${JSON.stringify(box)} on ${width} by ${height}`;
  assert.ok(
    box.left > 0 && box.top > 0 && box.right < width - 1 && box.bottom < height - 1,
    `cut off: ${where}`,
  );
  assert.ok(!(await boxesOf(page, ".card")).some((card) => overlap(card, box)), `under a card: ${where}`);
  assert.ok(sizeOf(box) >= SPECK, `too small: ${where}`);
  assert.ok(
    seen.some(({ name, inPlainView }) => names.test(name) && inPlainView),
    `hidden: ${where}`,
  );
  return box;
}

/**
 * Asserts that cards and controls are on the screen, whole, apart, and large enough to touch.
 * @param {Page} page
 */
export async function assertTidy(page) {
  const { width, height } = page.viewportSize() ?? assert.fail();
  for (const selector of [".card, #free", `footer :is(${CONTROLS}, output)`, "#overlays label"]) {
    const boxes = await boxesOf(page, selector);
    assert.ok(boxes.length > 3, selector);
    boxes.forEach((box, i) => {
      const where = `${selector}: ${JSON.stringify(box)}`;
      assert.ok(
        box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= height,
        `outside, ${where}`,
      );
      assert.ok(!boxes.slice(0, i).some((other) => overlap(box, other)), `overlapping, ${where}`);
    });
  }
  for (const control of await page.locator(CONTROLS).filter({ visible: true }).all()) {
    const [box, html] = [await control.boundingBox(), await control.evaluate((each) => each.outerHTML)];
    assert.ok(box && Math.min(box.width, box.height) >= FINGER, `${JSON.stringify(box)}: ${html}`);
  }
  const clipped = await page
    .locator(".card, output, #state")
    .evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.outerHTML),
    );
  assert.deepEqual(clipped, []);
}
