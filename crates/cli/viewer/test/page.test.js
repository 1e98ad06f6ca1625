// The page as a user meets it, judged by the command line and the library.

import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { OUT, open, run, SETUP, SIZE, stopLighting, view } from "./browser.js";

const YARD = join(import.meta.dirname, "yard.toml");
const LAUNDRY = join(import.meta.dirname, "laundry.toml");
const [EYE, TARGET] = ["4,6,13", "0,0.8,0"];
const LIT = { setup: SETUP.lit };
const VIEW = `eye=${EYE}&target=${TARGET}`;

/** @type {(step: number) => { hash: string, bodies: { name: string, position: number[] }[] }} */
const yardAt = (step) => run("instep", "run", YARD, "--steps", String(step), "--json");
view("yard", YARD);
view("laundry", LAUNDRY);

test("the timeline and the buttons reach each step, which has the hash that `run` prints", async () => {
  const { page, faults, text, picture } = await open("yard", "", { setup: SETUP.coarse });
  const start = await picture();
  await page.locator("#timeline").fill("60");
  assert.equal(await text("hash"), yardAt(60).hash);
  assert.notDeepEqual(await picture(), start);
  await page.click("#forward");
  assert.equal(await text("hash"), yardAt(61).hash);
  await page.click("#back");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await text("hash"), yardAt(59).hash);

  await page.selectOption("#speed", "16");
  await page.click("#play");
  await page.getByText("step 120 / 120").waitFor();
  assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
  assert.deepEqual(faults, []);
});

/** @type {(name: string, scene: string, steps: string[]) => Promise<void>} */
async function assertClicksPickAsRaysDo(name, scene, steps) {
  const { page, faults } = await open(name, VIEW);
  /** @type {{ bodies: { name: string }[], soft?: { name: string }[] }} */
  const { bodies, soft = [] } = run("instep", "run", scene, "--steps", "0", "--json");
  // The panels would catch clicks that are meant for the bodies behind them.
  await page.addStyleTag({ content: ".card { pointer-events: none !important }" });
  for (const step of steps) {
    await page.locator("#timeline").fill(step);
    /** @type {[x: number, y: number, name: string | null][]} */
    const picks = run("picks", scene, step, EYE, TARGET, `${SIZE.width},${SIZE.height}`);
    const names = new Set(picks.map(([, , name]) => name));
    assert.deepEqual(names, new Set([null, ...[...bodies, ...soft].map((body) => body.name)]));
    for (const [x, y, name] of picks) {
      await page.mouse.click(x, y);
      const shown = await page
        .locator("#name")
        .evaluate((title) => (title.checkVisibility() ? title.textContent : null));
      assert.equal(shown, name, `at ${x}, ${y} in step ${step}`);
    }
  }
  assert.deepEqual(faults, []);
}

test("clicks pick the bodies that the library's rays pick", () =>
  assertClicksPickAsRaysDo("yard", YARD, ["0", "90"]));

test("clicks pick rope, cloth and solids likewise, and pass through a tear", () =>
  assertClicksPickAsRaysDo("laundry", LAUNDRY, ["0", "30"]));

test("a soft body's panel counts its tears, and a comparison names it", async () => {
  writeFileSync(
    join(OUT, "windy.toml"),
    readFileSync(LAUNDRY, "utf8").replace("radius = 0.15", "$&\nwind = [9, 0, 0]"),
  );
  view("windy", LAUNDRY, "windy.toml");
  const { page, faults, text, screenshot } = await open("windy", `${VIEW}&step=40&body=2`, LIT);
  const [sheet] = run("instep", "run", LAUNDRY, "--json").soft;
  assert.equal(await page.locator("dt:text('torn') + dd").innerText(), String(sheet.torn.length));
  assert.equal(await text("parting"), "The runs part at step 0, and bodies at step 1: rope");
  await screenshot("parted");
  assert.deepEqual(faults, []);
});

test("a body's name stays text, and its state is the simulation's", async () => {
  const { page, faults, text, screenshot } = await open("yard", `${VIEW}&step=40&body=1`, LIT);
  const body = yardAt(40).bodies[1];
  assert.equal(await text("name"), body.name);
  assert.equal(await page.locator("img").count(), 0);
  const shown = (await page.locator("dt:text('position') + dd").innerText()).trim().split(/ +/).map(Number);
  assert.ok(body.position.every((value, axis) => Math.abs(value - shown[axis]) < 1e-3));
  await screenshot("picked");
  assert.deepEqual(faults, []);
});

test("each overlay and each gesture changes the picture", async () => {
  const { page, faults, picture, screenshot } = await open("yard", `${VIEW}&step=120`, {
    setup: SETUP.coarse,
  });
  let before = await picture();
  /** @param {string} cause */
  const assertChanged = async (cause) => {
    const now = await picture();
    assert.ok(!now.equals(before), `${cause} changed nothing`);
    before = now;
  };
  for (const overlay of ["islands", "sleep", "contacts", "joints", "bounds", "xray"]) {
    if (overlay === "xray") await screenshot("overlays");
    await page.check(`[name=${overlay}]`);
    await assertChanged(overlay);
  }
  for (const button of /** @type {const} */ (["left", "right"])) {
    await page.mouse.move(400, 300);
    await page.mouse.down({ button });
    await page.mouse.move(440, 320);
    await page.mouse.up({ button });
    await assertChanged(`dragging with the ${button} button`);
  }
  await page.mouse.wheel(0, 200);
  await assertChanged("the wheel");
  assert.equal(await page.isVisible("#body"), false);
  assert.deepEqual(faults, []);
});

test("two replays name the body that parts them, and show both hashes", async () => {
  writeFileSync(join(OUT, "nudged.toml"), readFileSync(YARD, "utf8").replace("[0.5, 0, 0]", "[1.5, 0, 0]"));
  run("instep", "record", YARD, "--out", "first.replay", "--json");
  run("instep", "record", "nudged.toml", "--out", "second.replay", "--json");
  view("pair", "first.replay", "second.replay");
  const { page, faults, text, screenshot } = await open("pair", `${VIEW}&step=80`, LIT);
  assert.equal(await text("parting"), "The runs part at step 0: body 2");
  assert.equal(await page.isVisible("#marker"), true);
  const hashes = (await text("hash")).split("\n");
  assert.equal(hashes[0], yardAt(80).hash);
  assert.notEqual(hashes[1], hashes[0]);
  await screenshot("parted");
  assert.deepEqual(faults, []);
});

test("a long run keeps to its budget, says so, and still ends on its last step", async () => {
  view("long", YARD, "--steps", "1501", "--budget", "1");
  assert.ok(statSync(join(OUT, "long.html")).size <= 1e6);
  const { page, faults, text } = await open("long");
  assert.match(await text("notes"), /budget of 1 MB: 1 step in \d+ is kept/);
  await page.keyboard.press("End");
  assert.equal(await text("hash"), yardAt(1501).hash);
  assert.deepEqual(faults, []);
});

test("a robot moves each joint through its range", async () => {
  view("arm", join(import.meta.dirname, "arm.urdf"));
  const { page, faults, text, screenshot } = await open("arm", "step=20", LIT);
  assert.equal(await text("hash"), "<b>shoulder</b> +1.000");
  assert.match(await text("notes"), /missing\.stl/);
  await screenshot("swept");
  await stopLighting(page);
  await page.locator("#timeline").fill("140");
  assert.equal(await text("hash"), "elbow -2.000");
  assert.deepEqual(faults, []);
});
