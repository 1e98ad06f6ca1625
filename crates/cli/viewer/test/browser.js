// Builds pages with the real binary, and opens them in a Chromium that reports every complaint and request.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

export const SIZE = { width: 960, height: 600 };
export const SCREENS = {
  desktop: SIZE,
  upright: { width: 390, height: 844 },
  sideways: { width: 844, height: 390 },
};
const ROOT = resolve(import.meta.dirname, "../../../..");
export const SCENES = join(ROOT, "tests/scenes");
const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
/** Pages and screenshots stay here, to be looked at. */
export const OUT = join(TARGET, "viewer");
mkdirSync(OUT, { recursive: true });

/** `cargo test` builds both, as does `cargo build --bins --examples`. */
const PROGRAMS = { instep: join(TARGET, "debug/instep"), picks: join(TARGET, "debug/examples/picks") };

/**
 * Runs `instep` or `picks` in the output folder, and reads the line of JSON that it prints.
 * @type {(program: keyof typeof PROGRAMS, ...words: string[]) => any}
 */
export const run = (program, ...words) =>
  JSON.parse(execFileSync(PROGRAMS[program], words, { cwd: OUT, encoding: "utf8" }));

/** @type {(name: string, ...words: string[]) => { notes: string[] }} */
export const view = (name, ...words) => run("instep", "view", ...words, "--out", `${name}.html`, "--json");

/**
 * Writes a scene or a robot, and its page.
 * @type {(file: string, text: string) => { notes: string[] }}
 */
export function viewText(file, text) {
  writeFileSync(join(OUT, file), text);
  return view(file.split(".")[0], file, "--budget", "1");
}

/**
 * Writes the page that compares an example scene with itself, but for a push on one body at step 300.
 * @type {(name: string, scene: string, body: string, impulse: number[]) => void}
 */
export function viewPush(name, scene, body, impulse) {
  const path = join(SCENES, `${scene}.toml`);
  const push = `\n[[change]]\nstep = 300\nbody = "${body}"\nimpulse = [${impulse}]\n`;
  writeFileSync(join(OUT, `${name}.toml`), readFileSync(path, "utf8") + push);
  view(name, path, `${name}.toml`, "--budget", "2");
}

/**
 * Starts `instep serve --view` on loopback, until it is stopped.
 * @param {string[]} words
 */
export async function serve(...words) {
  const server = spawn(PROGRAMS.instep, ["serve", "--view", "--json", ...words], { cwd: OUT });
  const [banner] = await once(createInterface(server.stdout), "line");
  return { link: /** @type {string} */ (JSON.parse(banner).view), stop: () => server.kill() };
}

function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("Install Chromium, or name it in the variable CHROMIUM.");
  return chromium.launch({
    executablePath,
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-gpu-compositing",
      "--disable-quic",
    ],
  });
}

const UNLIGHT =
  'import("viewer/renderer.js").then(({ Renderer }) => { Renderer.prototype.draw = () => {}; })';

/** Scripts to run before a page's own. The lit picture takes most of the software renderer's time. */
export const SETUP = {
  lit: ";",
  /** Paints nothing. The id buffer still works. */
  unlit: `addEventListener("DOMContentLoaded", () => ${UNLIGHT});`,
  /** Paints a ninth of the pixels. */
  coarse: "window.devicePixelRatio = 1 / 3;",
  /** Time stands still, but for each frame of 16 ms that `nextFrame()` lets pass. */
  stopped: `{
    const due = new Map();
    let [now, last] = [0, 0];
    performance.now = () => now;
    window.requestAnimationFrame = (callback) => (due.set(++last, callback), last);
    window.cancelAnimationFrame = (id) => due.delete(id);
    window.nextFrame = () => {
      now += 16;
      for (const [id, callback] of [...due]) if (due.delete(id)) callback(now);
    };
  }`,
};

// A new tab costs more than most tests do, so they take turns in one.
const browser = await launch();
after(() => browser.close());
const page = await browser.newPage({ viewport: SIZE, offline: true, hasTouch: true });
page.setDefaultTimeout(120_000);
let visit = { number: 0, address: "", faults: /** @type {string[]} */ ([]) };
page.on("console", (message) => {
  // Reading a pixel back makes the software renderer remark on its speed.
  const matters = ["error", "warning"].includes(message.type()) && !message.text().includes("GPU stall");
  if (matters) visit.faults.push(message.text());
});
page.on("pageerror", (error) => visit.faults.push(error.message));
page.on("dialog", (dialog) => visit.faults.push(`dialog: ${dialog.message()}`));
page.on("request", (request) => {
  if (![visit.address, "data:"].some((start) => request.url().startsWith(start)))
    visit.faults.push(request.url());
});

/**
 * Opens a link in a tab of its own, which is not offline.
 * @param {string} link
 */
export async function visitLive(link, viewport = SIZE, setup = SETUP.unlit) {
  const tab = await browser.newPage({ viewport, hasTouch: true, reducedMotion: "reduce" });
  tab.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const faults = [];
  tab.on("pageerror", (error) => faults.push(error.message));
  await tab.addInitScript(setup);
  await tab.goto(link);
  return { page: tab, faults };
}

/**
 * A change is painted in the next frame, and is on the screen in the one after.
 * @param {Page} page
 */
export async function painted(page) {
  for (let frame = 0; frame < 3; frame++) await page.evaluate("new Promise(requestAnimationFrame)");
}

/** @param {Page} page */
export const stopLighting = (page) => page.evaluate(UNLIGHT);

/**
 * Opens a page offline: by default unlit, and paused, since the user asks for no motion. `faults` gathers its errors,
 * dialogs and requests for anything but itself.
 * @param {string} name
 */
export async function open(name, fragment = "", { viewport = SIZE, setup = SETUP.unlit, still = true } = {}) {
  if (visit.number > 0) await stopLighting(page);
  await page.setViewportSize(viewport);
  await page.emulateMedia({ reducedMotion: still ? "reduce" : "no-preference" });
  // The query makes a second visit to a page load it afresh.
  const number = visit.number + 1;
  visit = { number, address: `${pathToFileURL(join(OUT, `${name}.html`))}?${number}`, faults: [] };
  const { address, faults } = visit;
  const script = await page.addInitScript(setup);
  await page.goto(`${address}#${fragment}`);
  await script.dispose();
  return {
    page,
    faults,
    /** @param {string} id */
    text: (id) => page.locator(`#${id}`).innerText(),
    /** @param {string} label */
    screenshot: (label) => page.screenshot({ path: join(OUT, `${name}-${label}.png`) }),
    /** The canvas alone, since the text around it changes too. */
    picture: async () => {
      await painted(page);
      return page.screenshot({ style: ".card { opacity: 0 }" });
    },
  };
}
