// The camera keeps the action in sight.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, painted, SCENES, SCREENS, SETUP, stopLighting, view, viewPush, viewText } from "./browser.js";
import { assertFramed, boxRound, middleOf, sightings, sizeOf } from "./sight.js";

/** @import { Page } from "playwright-core" */

/** @type {(page: Page, key: string) => Promise<void>} */
async function press(page, key) {
  await page.keyboard.press(key);
  await painted(page);
}

/** @type {(page: Page, names?: RegExp) => Promise<void>} */
async function assertFramedOnEveryScreen(page, names) {
  for (const screen of Object.values(SCREENS)) {
    await page.setViewportSize(screen);
    await painted(page);
    await assertFramed(page, names);
  }
}

for (const file of readdirSync(SCENES).filter((file) => file.endsWith(".toml"))) {
  test(`every moving body of ${file} is on the screen at its last step`, async () => {
    const name = file.replace(".toml", "");
    view(name, join(SCENES, file), "--budget", "1");
    const { page, faults } = await open(name);
    await page.keyboard.press("End");
    await assertFramedOnEveryScreen(page);
    assert.deepEqual(faults, []);
  });
}

test("a comparison opens on the car that was pushed, far from where it set out", async () => {
  viewPush("swerve", "car", "chassis", [0, 0, 600]);
  const { page, text } = await open("swerve");
  assert.equal(await text("parting"), "The runs part at step 301: chassis, and 4 more");
  await assertFramedOnEveryScreen(page);
});

test("the pushed cube of a pyramid is named, and it alone has the colour that the legend gives a leader", async () => {
  viewPush("topple", "pyramid", "top", [1000, 0, 0]);
  const { page, text, screenshot } = await open("topple", "", { setup: SETUP.lit });
  assert.equal(await text("parting"), "The runs part at step 301: top, and 54 more");
  assert.match(await text("legend"), /Leads.*Solid.*Ghost/s);
  await painted(page);
  const top = boxRound(await sightings(page), /^top$/);
  const picture = (await screenshot("parted")).toString("base64");
  await stopLighting(page);
  const red = await page.evaluate(async (picture) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${picture}` });
    await image.decode();
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(image.width, image.height).getContext("2d")
    );
    pen.drawImage(image, 0, 0);
    const { data, width } = pen.getImageData(0, 0, image.width, image.height);
    return Array.from({ length: data.length / 4 }, (_, i) => i)
      .filter((i) => data[4 * i] > 2 * Math.max(data[4 * i + 1], data[4 * i + 2]))
      .map((i) => [i % width, Math.floor(i / width)])
      .map(([x, y]) => ({ x, y, on: document.elementFromPoint(x, y)?.tagName }));
  }, picture);
  const drawn = red.filter(({ on }) => on === "CANVAS");
  const onTop = drawn.filter(
    ({ x, y }) => x >= top.left && x <= top.right && y >= top.top && y <= top.bottom,
  );
  assert.ok(
    onTop.length > sizeOf(top) ** 2 / 2 && onTop.length > 0.95 * drawn.length,
    `${onTop.length} of ${drawn.length}`,
  );
  assert.ok(red.some(({ on }) => on === "TD"));
  await assertFramedOnEveryScreen(page);
});

/** @type {(name: string, position: number[], more?: string) => string} */
const cube = (name, position, more = "") =>
  `[[body]]\nname = "${name}"\nshape = { cuboid = { half_extents = [0.5, 0.5, 0.5] } }\nposition = [${position}]\n${more}\n`;
const PLANE = '[[body]]\nkind = "static"\nshape = { plane = { normal = [0, 1, 0] } }\n';
const TABLE =
  '[[body]]\nkind = "static"\nshape = { cuboid = { half_extents = [3, 0.5, 3] } }\nposition = [0, -0.5, 0]\n';
const STACK = [0, 1, 2].map((level) => cube(`kept ${level}`, [0, level + 0.5, 0])).join("");

/** In each, the bodies called "kept" are the action from first to last. */
const DISTRACTIONS = {
  "bodies that spawn later": PLANE + cube("kept", [40, 3, 0], "spawn_step = 100"),
  "a body flung from a stack": PLANE + STACK + cube("flung", [2, 1, 0], "velocity = [60, 30, 0]"),
  "a body flung from one other":
    PLANE + cube("flung", [2, 1, 0], "velocity = [60, 30, 0]") + cube("kept", [0, 0.5, 0]),
  "a body that starts far away": PLANE + STACK + cube("remote", [900, 0.5, 0]),
  "a majority that falls for ever":
    TABLE + cube("kept", [0, 0.5, 0]) + [4, 5.5, 7].map((x) => cube(`lost ${x}`, [x, 1, 0])).join(""),
  "a majority that is left behind":
    PLANE +
    [2, 4, 6].map((z) => cube(`parked ${z}`, [0, 0.5, z])).join("") +
    cube("kept", [0, 0.5, 0], 'kind = "kinematic"\nvelocity = [20, 0, 0]'),
};
Object.entries(DISTRACTIONS).forEach(([what, scene], index) => {
  test(`the framing is not spoilt by ${what}`, async () => {
    viewText(`distraction${index}.toml`, `steps = 300\n${scene}`);
    const { page } = await open(`distraction${index}`);
    await press(page, "End");
    await assertFramed(page, /^kept/);
  });
});

test("frames that arrive one by one, with no look ahead, are framed as well", async () => {
  viewText("arriving.toml", `steps = 300\n${DISTRACTIONS["bodies that spawn later"]}`);
  const { page } = await open("arriving");
  await page.evaluate(async () => {
    const [{ stage }, { bodiesAt }] = await Promise.all([
      import("viewer/main.js"),
      import("viewer/recording.js"),
    ]);
    const recording = JSON.parse(document.getElementById("recording")?.textContent ?? "");
    stage.open(recording);
    for (const mesh of recording.meshes) stage.addMeshes([mesh]);
    for (const frame of recording.frames.keys())
      stage.show(bodiesAt(recording, frame), undefined, 1 / recording.rate);
  });
  await painted(page);
  await assertFramed(page);
});

test("the camera follows the selected body, and the action again when the panel is closed", async () => {
  viewText("fling.toml", `steps = 300\n${DISTRACTIONS["a body flung from a stack"]}`);
  const { page } = await open("fling");
  await painted(page);
  const before = boxRound(await sightings(page), /flung/);
  await page.mouse.click(...middleOf(before));
  await painted(page);
  assert.deepEqual(boxRound(await sightings(page), /flung/), before, "a click moved the camera");
  await press(page, "End");
  const far = boxRound(await sightings(page), /flung/);
  await press(page, "f");
  assert.ok(sizeOf(await assertFramed(page, /flung/)) > sizeOf(far));
  await page.click("#close");
  await painted(page);
  await assertFramed(page, /^kept/);
});

test("the user's orbit, pan and zoom last while the camera follows, until the frame button", async () => {
  viewText(
    "glider.toml",
    `steps = 300\n${PLANE}${cube("glider", [0, 0.5, 0], 'kind = "kinematic"\nvelocity = [20, 0, 0]')}`,
  );
  const { page } = await open("glider", "step=100");
  for (const key of ["a", "w"]) await press(page, key);
  const framed = await assertFramed(page);
  for (const key of ["Shift+A", "Shift+A", "-", "-", "-"]) await press(page, key);
  const moved = boxRound(await sightings(page));
  assert.notDeepEqual(moved, framed);
  await press(page, "End");
  assert.deepEqual(boxRound(await sightings(page)), moved);
  await page.click("#frame");
  await painted(page);
  assert.deepEqual(boxRound(await sightings(page)), framed);
});

/**
 * Plays a page by a clock that only the test advances. After each few frames, it gives the box round some bodies.
 * @param {string} name
 * @param {{ from: number, speed: string, looks: number, frames: number }} play
 * @param {RegExp} names
 */
async function film(name, { from, speed, looks, frames }, names) {
  const setup = SETUP.unlit + SETUP.stopped;
  const { page } = await open(name, `step=${from}`, { viewport: SCREENS.upright, setup, still: false });
  await page.selectOption("#speed", speed);
  await page.keyboard.press("Space");
  const boxes = [];
  for (let look = 0; look < looks; look++) {
    await page.evaluate("nextFrame();".repeat(frames));
    boxes.push(await assertFramed(page, names));
  }
  assert.doesNotMatch(await page.innerText("#step"), new RegExp(`step +${from} `), "it did not play");
  return boxes;
}

test("playback keeps up with a fast body, at the lowest speed and the highest", async () => {
  viewText(
    "dart.toml",
    `steps = 600\n${PLANE}${cube("dart", [0, 0.5, 0], 'kind = "kinematic"\nvelocity = [60, 0, 0]')}`,
  );
  for (const speed of ["0.1", "1", "16"]) await film("dart", { from: 0, speed, looks: 4, frames: 8 }, /dart/);
});

test("playback glides to take in a body that spawns", async () => {
  viewText("spawn.toml", `steps = 90\n${PLANE}${STACK}${cube("late", [9, 0.5, 0], "spawn_step = 20")}`);
  const boxes = await film("spawn", { from: 15, speed: "1", looks: 12, frames: 3 }, /^kept/);
  const sizes = boxes.map(sizeOf);
  const change = Math.max(...sizes) - Math.min(...sizes);
  assert.ok(change > sizes[0] / 4, `the camera hardly moved: ${sizes}`);
  assert.ok(
    sizes.slice(1).every((size, tick) => Math.abs(size - sizes[tick]) < change / 2),
    `a jump: ${sizes}`,
  );
});

test("a robot whose meshes are missing shows its whole skeleton throughout its sweep", async () => {
  view("bare", join(import.meta.dirname, "bare.urdf"));
  const { page, faults } = await open("bare");
  await assertFramedOnEveryScreen(page);
  const bases = new Set();
  for (const step of ["20", "60", "100", "140"]) {
    await page.locator("#timeline").fill(step);
    await painted(page);
    await assertFramed(page);
    bases.add(boxRound(await sightings(page), /base/).bottom);
  }
  assert.equal(bases.size, 1, "the camera moved");
  assert.deepEqual(faults, []);
});
