// The page of `instep serve --view`, against a real server on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { OUT, painted, run, SCENES, SCREENS, SETUP, serve, stopLighting, visitLive } from "./browser.js";
import { assertFramed, assertTidy, boxRound, middleOf, sightings } from "./sight.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

const TABLE = join(import.meta.dirname, "table.toml");

/**
 * A server, a page of it that has shown its first frame, and a second client.
 * @param {TestContext} context
 * @param {string} path
 */
async function start(context, path, viewport = SCREENS.desktop, setup = SETUP.unlit) {
  const { link, stop } = await serve(path);
  const { page, faults } = await visitLive(link, viewport, setup);
  context.after(() => page.close().finally(stop));
  await reach(page, 0);
  const [site, token] = link.split("#token=");
  /** @type {(method: string, params?: object) => Promise<any>} */
  const call = async (method, params = {}) => {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const headers = { Authorization: `Bearer ${token}` };
    const reply = await (await fetch(`${site}rpc?1`, { method: "POST", headers, body })).json();
    return reply.result ?? assert.fail(reply.error.message);
  };
  return { page, faults, call, site, token, stop };
}

/** @type {(page: Page, step: number) => Promise<void>} */
const reach = (page, step) => page.getByText(`step ${step}`, { exact: true }).waitFor();

/** @param {() => Promise<boolean>} condition */
async function eventually(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 3000, "it never came about");
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

test("the live page steps, runs, pauses and resets the world, and shows its hash", async (context) => {
  const { page, faults, call } = await start(context, TABLE);
  await page.click("#forward");
  await page.keyboard.press("ArrowRight");
  await reach(page, 2);
  assert.equal(await page.innerText("#hash"), run("instep", "run", TABLE, "--steps", "2", "--json").hash);

  await page.selectOption("#speed", "4");
  await page.click("#play");
  await eventually(async () => (await call("status")).step > 10);
  assert.equal((await call("status")).speed, 4);
  await page.keyboard.press("Space");
  await eventually(async () => !(await call("status")).running);
  await reach(page, (await call("status")).step);
  await page.click("#reset");
  await reach(page, 0);
  assert.deepEqual(faults, []);
});

for (const [screen, viewport] of Object.entries(SCREENS)) {
  test(`${screen}: a drag carries a body to the pointer, and it falls when let go`, async (context) => {
    const { page, faults, call } = await start(context, TABLE, viewport);
    // Its index is then of a later generation, which the page must give.
    await call("add", { body: [{ name: "first", shape: { sphere: { radius: 0.1 } }, position: [2, 1, 2] }] });
    await call("change", { body: "first", remove: true });
    await call("change", { body: "crate", remove: true });
    await call("add", {
      body: [{ name: "ball", shape: { sphere: { radius: 0.5 } }, position: [0, 0.5, 0] }],
    });
    await call("step");
    await reach(page, 1);
    await painted(page);
    const ball = async () => middleOf(boxRound(await sightings(page), /ball/));
    const height = async () => (await call("read", { bodies: ["ball"] })).bodies[0].position[1];
    const [x, y] = await ball();
    const [toX, toY] = [x + 30, y - 70];

    const touch = await page.context().newCDPSession(page);
    /** @type {(type: "touchStart" | "touchMove" | "touchEnd", ...at: number[]) => Promise<unknown>} */
    const finger = (type, x, y) =>
      touch.send("Input.dispatchTouchEvent", { type, touchPoints: type === "touchEnd" ? [] : [{ x, y }] });
    const isMouse = screen === "desktop";
    await (isMouse ? page.mouse.move(x, y).then(() => page.mouse.down()) : finger("touchStart", x, y));
    await (isMouse ? page.mouse.move(toX, toY, { steps: 4 }) : finger("touchMove", toX, toY));
    await call("run", { speed: 4 });
    // It hangs by the point that was pressed, which is then over its middle.
    await eventually(async () => {
      const box = boxRound(await sightings(page), /ball/);
      return Math.abs(middleOf(box)[0] - toX) < 8 && box.top < toY + 8 && toY < box.bottom;
    });
    assert.ok((await height()) > 0.55);
    await (isMouse ? page.mouse.up() : finger("touchEnd"));
    await eventually(async () => (await height()) < 0.51);
    assert.deepEqual([faults, await page.isVisible("#failure")], [[], false]);
  });

  test(`${screen}: the example browser lists the scenes, and runs the one that is chosen`, async (context) => {
    const { page, faults, call } = await start(context, SCENES, viewport, SETUP.lit);
    assert.deepEqual(await page.locator("#scenes button").allInnerTexts(), (await call("scenes")).scenes);
    await assertTidy(page);
    await page.screenshot({ path: join(OUT, `live-list-${screen}.png`) });
    await page.getByText("arm.toml", { exact: true }).tap();
    await eventually(async () => (await call("status")).step > 30);
    await reach(page, (await call("pause")).step);
    await painted(page);
    await page.screenshot({ path: join(OUT, `live-${screen}.png`) });
    await stopLighting(page);
    await assertTidy(page);
    await assertFramed(page);
    assert.deepEqual([faults, await page.innerText("#title")], [[], "arm.toml"]);
  });
}

test("the view outlasts a hidden tab, and a drag in a paused world is explained", async (context) => {
  const { page, call } = await start(context, TABLE);
  const [x, y] = middleOf(boxRound(await sightings(page)));
  await page.mouse.click(x, y);
  await page.keyboard.press("+");
  const before = boxRound(await sightings(page));
  // A lost frame makes the page a new client, as a long silence does.
  await page.route("**/frame?*", (route) => route.abort(), { times: 1 });
  await page.getByText("The server does not answer.").waitFor();
  await call("step");
  await reach(page, 1);
  assert.deepEqual([boxRound(await sightings(page)), await page.innerText("#name")], [before, "crate"]);

  await page.mouse.down();
  await page.mouse.move(x + 40, y);
  await page.getByText("The world is paused.").waitFor();
});

test("a click selects a body and leaves the world as it was, and the page says when its server is gone", async (context) => {
  const { page, call, stop } = await start(context, TABLE);
  await call("step", { steps: 200 });
  await reach(page, 200);
  await page.mouse.click(...middleOf(boxRound(await sightings(page))));
  await page.click("#forward");
  await reach(page, 201);
  assert.equal(await page.innerText("#name"), "crate");
  assert.equal(await page.innerText("#hash"), run("instep", "run", TABLE, "--steps", "201", "--json").hash);
  stop();
  await page.getByText("The server does not answer.").waitFor();
});

test("a page without the token sees nothing, and another site's cannot call even with it", async (context) => {
  const { page, call, site, token } = await start(context, TABLE);
  await page.goto("about:blank");
  await page.goto(site);
  await page.getByText("with its token").waitFor();
  assert.equal(await page.innerText("#hash"), "");

  const other = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  context.after(() => other.close());
  await once(other, "listening");
  await page.goto(`http://127.0.0.1:${/** @type {{ port: number }} */ (other.address()).port}/`);
  const outcomes = await page.evaluate(
    ([site, token]) => {
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "step" });
      const headers = { Authorization: `Bearer ${token}` };
      const modes = /** @type {const} */ (["cors", "no-cors"]);
      return Promise.all(
        modes.map((mode) =>
          fetch(`${site}rpc?2`, { method: "POST", mode, headers, body }).then(
            (response) => response.type,
            () => "refused",
          ),
        ),
      );
    },
    [site, token],
  );
  assert.deepEqual([outcomes, (await call("status")).step], [["refused", "opaque"], 0]);
});
