// All of the page can be worked from the keyboard.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { open, painted, SETUP, view } from "./browser.js";
import { boxRound, middleOf, sightings, sizeOf } from "./sight.js";

view("keys", join(import.meta.dirname, "yard.toml"));

test("keys orbit, pan and zoom, each the way that it says", async () => {
  const { page } = await open("keys");
  const measure = async () => {
    await painted(page);
    const seen = await sightings(page);
    // The capsule is nearer than the middle of the scene, so an orbit moves it as a pan does.
    const [x, y] = middleOf(boxRound(seen, /capsule/));
    return { x, y, size: sizeOf(boxRound(seen, /capsule|cone/)) };
  };
  /** @type {[key: string, measure: "x" | "y" | "size", sign: number][]} */
  const effects = [
    ["a", "x", 1],
    ["d", "x", -1],
    ["w", "y", 1],
    ["s", "y", -1],
    ["Shift+A", "x", 1],
    ["Shift+D", "x", -1],
    ["Shift+W", "y", 1],
    ["Shift+S", "y", -1],
    ["+", "size", 1],
    ["-", "size", -1],
  ];
  let before = await measure();
  for (const [key, what, sign] of effects) {
    await page.keyboard.press(key);
    const now = await measure();
    assert.equal(Math.sign(now[what] - before[what]), sign, key);
    before = now;
  }
});

test("keys select the next body, the previous and none, and the page lists them", async () => {
  const { page, text } = await open("keys");
  for (const [key, name] of [
    ["p", "hammer"],
    ["p", "ramp"],
    ["n", "hammer"],
    ["n", "ground"],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await text("name"), name);
  }
  await page.keyboard.press("Escape");
  assert.equal(await page.isVisible("#body"), false);
  await page.keyboard.press("?");
  assert.match(await text("help"), /Orbit\s+WASD.*Zoom.*previous body\s+N\s*P/s);
});

/** Opens the page with no frames to come, so that playback never reaches the end and stops of itself. */
async function openFrozen() {
  const { page, text } = await open("keys", "step=50&body=2", { setup: SETUP.stopped });
  const isPlaying = async () => (await page.getAttribute("#play", "aria-pressed")) === "true";
  return { page, text, isPlaying };
}

test("Space plays and pauses after a click on any control, and does not repeat the click", async () => {
  const { page, text, isPlaying } = await openFrozen();
  const state = async () => [
    await text("step"),
    await page.isChecked("[name=sleep]"),
    await page.isVisible("#help"),
  ];
  for (const control of [
    "#forward",
    "#back",
    "[name=sleep]",
    "#frame",
    "#ask",
    "#timeline",
    "#close",
    "#speed",
  ]) {
    await page.click(control, { force: true });
    if (control === "#speed") await page.keyboard.press("Escape");
    const before = await state();
    for (const playing of [true, false]) {
      await page.keyboard.press("Space");
      assert.deepEqual([await isPlaying(), await state()], [playing, before], control);
    }
  }
});

test("a control that is reached with Tab keeps its own keys", async () => {
  const { page, text, isPlaying } = await openFrozen();
  await page.click("[name=contacts]", { force: true });
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.equal(await page.isChecked("[name=joints]"), true);
  await page.focus("#play");
  for (const key of ["Tab", "Space", "Tab", "End"]) await page.keyboard.press(key);
  assert.deepEqual(
    [await text("step"), await page.inputValue("#speed"), await isPlaying()],
    ["step  51 / 120", "16", false],
  );
});
