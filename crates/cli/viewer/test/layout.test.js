// The cards and controls fit every screen.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { open, painted, SCREENS, SETUP, stopLighting, view, viewPush } from "./browser.js";
import { assertFramed, assertTidy, boxesOf } from "./sight.js";

viewPush("crowded", "pyramid", "top", [1000, 0, 0]);
const { notes } = view("noted", join(import.meta.dirname, "bare.urdf"));

for (const [screen, viewport] of Object.entries(SCREENS)) {
  test(`${screen}: nothing overlaps, fingers fit, and the body's panel closes`, async () => {
    const { page, faults, screenshot } = await open("crowded", "body=55", { viewport, setup: SETUP.lit });
    await assertTidy(page);
    await screenshot(screen);
    await stopLighting(page);
    await page.tap("#close");
    assert.equal(await page.isVisible("#body"), false);
    for (const control of ["#parting", "summary", "#ask"]) await page.tap(control);
    await assertTidy(page);
    assert.deepEqual(faults, []);
  });

  test(`${screen}: notes can be read whole beside the robot, and the timeline keeps its place`, async () => {
    const { page } = await open("noted", "", { viewport });
    if (!(await page.isVisible("#notes"))) await page.click("summary");
    await painted(page);
    await assertTidy(page);
    await assertFramed(page);
    assert.deepEqual(await page.locator("#notes li").allInnerTexts(), notes);
    // As a user scrolls, since a script can scroll even what is cut off.
    await page.hover("h1");
    await page.mouse.wheel(0, 10_000);
    await page.waitForFunction(() => {
      const [list, card] = ["#notes", "header"].map((name) =>
        document.querySelector(name)?.getBoundingClientRect(),
      );
      return list && card && list.bottom <= card.bottom + 1;
    });

    const start = await boxesOf(page, "#timeline");
    for (const step of ["100", "160"]) {
      await page.locator("#timeline").fill(step);
      assert.deepEqual(await boxesOf(page, "#timeline"), start);
    }
  });
}

test("a browser without WebGL2 is told so in plain words, and offered no controls", async () => {
  const { page, text } = await open("noted", "", {
    setup: "HTMLCanvasElement.prototype.getContext = () => null",
  });
  assert.equal(await text("failure"), "This page needs WebGL2, which the browser does not offer.");
  assert.equal(await page.isVisible("#play"), false);
});
