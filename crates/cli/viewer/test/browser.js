// Builds pages with the real binary, and opens them in a Chromium that reports every complaint and request.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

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

function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("Install Chromium, or name it in the variable CHROMIUM.");
  return chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

const browser = await launch();
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(() => browser.close());

/**
 * A change is painted in the next frame, and is on the screen in the one after.
 * @param {Page} page
 */
export async function painted(page) {
  for (let frame = 0; frame < 3; frame++) await page.evaluate("new Promise(requestAnimationFrame)");
}

/**
 * Opens a page offline, paused. `faults` gathers its errors, dialogs and requests for anything but itself.
 * @param {string} name
 * @param {string} fragment
 * @param {BrowserContextOptions & { prepare?: (page: Page) => Promise<unknown> }} options
 */
export async function open(name, fragment = "", { prepare, ...options } = {}) {
  const page = await browser.newPage({ viewport: SIZE, offline: true, reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(120_000);
  const address = pathToFileURL(join(OUT, `${name}.html`)).href;
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => {
    // Reading a pixel back makes the software renderer remark on its speed.
    const matters = ["error", "warning"].includes(message.type()) && !message.text().includes("GPU stall");
    if (matters) faults.push(message.text());
  });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => {
    if (!request.url().startsWith(address) && !request.url().startsWith("data:")) faults.push(request.url());
  });
  await prepare?.(page);
  await page.goto(`${address}#${fragment}`);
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
