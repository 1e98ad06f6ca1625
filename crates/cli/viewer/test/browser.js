// Builds pages with the real binary, and opens them in a Chromium that reports every complaint and request.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser } from "playwright-core" */

export const SIZE = { width: 960, height: 600 };
const TARGET = resolve(import.meta.dirname, "../../../..", process.env.CARGO_TARGET_DIR ?? "target");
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

export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("Install Chromium, or name it in the variable CHROMIUM.");
  return chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

/**
 * Opens a page offline. `faults` gathers its errors, dialogs and requests for anything but itself.
 * @param {Browser} browser
 * @param {string} name
 * @param {string} fragment
 */
export async function open(browser, name, fragment = "") {
  const page = await browser.newPage({ viewport: SIZE, offline: true, reducedMotion: "reduce" });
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
      // A change is painted in the next frame, and is on the screen in the one after.
      for (let frame = 0; frame < 3; frame++) await page.evaluate("new Promise(requestAnimationFrame)");
      return page.screenshot({ clip: { x: 0, y: 120, width: SIZE.width, height: SIZE.height - 200 } });
    },
  };
}
