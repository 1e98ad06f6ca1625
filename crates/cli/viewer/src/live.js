// Shows a server's world on the stage. The page asks for each frame when it has drawn the last, so none pile up.

import { followAddress } from "viewer/address.js";
import { element, onClick, tagged, write } from "viewer/dom.js";
import { bindKeys } from "viewer/keys.js";
import { introduce, isRoomy, showFailure } from "viewer/panel.js";
import { bodiesOf } from "viewer/recording.js";

/** @import { Link } from "viewer/link.js" */
/** @import { Body, Mesh, Recording, Sample, Visual } from "viewer/recording.js" */
/** @import { Stage } from "viewer/stage.js" */

/**
 * `src/view/feed.rs` and `src/serve/view.rs` write it.
 * @typedef {object} Frame
 * @property {Pick<Recording, "up" | "origin"> | null} setting Of a new scene.
 * @property {Mesh[]} meshes New ones.
 * @property {Visual[]} visuals New ones.
 * @property {Sample | null} sample Null if nothing has changed.
 * @property {number[]} ids Those of the sample's bodies that are not just their index.
 * @property {number} step
 * @property {number} rate
 * @property {string} summary
 * @property {string | null} losses
 * @property {number} loads
 * @property {string | null} path
 * @property {string[]} warnings
 * @property {boolean} embedded Whether another program steps the world.
 * @property {boolean} running
 * @property {number} speed
 * @property {{ message: string } | null} fault
 */

/** In milliseconds: between looks at a world that stands still, and between tries of a server that refused. */
const PAUSES = { idle: 50, refused: 1000 };
/** A world that has not changed for so many milliseconds is not being stepped by anyone. */
const STILL = 500;

export class Live {
  /** Whether the user is dragging a body. */
  isPulling = false;
  /** When the world last changed, in milliseconds. */
  #changed = 0;
  /** What tells the scene on the stage from another. */
  #scene = "";
  /** @type {Visual[]} */
  #visuals = [];
  /** @type {number[]} */
  #ids = [];
  /** @type {Frame | undefined} */
  #last;
  /** Why the user's last request was refused. */
  #refusal = "";
  /** The user's requests, which go one at a time so that they keep their order. */
  #requests = Promise.resolve();
  #speed = element("speed", HTMLSelectElement);
  #browser = element("browser", HTMLDetailsElement);

  /**
   * @param {Link} link
   * @param {Stage} stage
   */
  constructor(link, stage) {
    this.link = link;
    this.stage = stage;
    document.body.classList.add("live");
    this.#bind();
    this.#watch();
  }

  /**
   * Makes some calls after those that were asked for before, and shows why if one is refused.
   * @param {() => Promise<unknown>} calls
   */
  request(calls) {
    this.#requests = this.#requests.then(calls).then(
      () => {
        this.#refusal = "";
      },
      (error) => {
        this.#refusal = error.message;
      },
    );
  }

  /** The server's id of a body. A wheel's is its vehicle's. @param {Body} body */
  idOf(body) {
    const index = body.visual.id % 2 ** 32;
    return this.#ids.find((id) => id % 2 ** 32 === index) ?? index;
  }

  /** @param {number} [until] */
  #run(until) {
    return this.link.call("run", { speed: Number(this.#speed.value), until });
  }

  /** Runs a scene for as long as its file says. @param {string} path */
  async #choose(path) {
    await this.link.call("load", { path });
    await this.#run((await this.link.call("status")).steps || undefined);
  }

  #bind() {
    const { link } = this;
    const isRunning = async () => (await link.call("status")).running;
    const toggle = () => this.request(async () => ((await isRunning()) ? link.call("pause") : this.#run()));
    const step = () => this.request(() => link.call("pause").then(() => link.call("step")));
    const reset = () => this.request(() => link.call("reset"));
    bindKeys([
      { does: "Run, pause", label: "Space", keys: { " ": toggle } },
      { does: "Step", label: "→", keys: { ArrowRight: step } },
      { does: "Reset", label: "Home", keys: { Home: reset } },
    ]);
    onClick("play", toggle);
    onClick("forward", step);
    onClick("reset", reset);
    this.#speed.addEventListener("change", () =>
      this.request(async () => (await isRunning()) && this.#run()),
    );
  }

  async #watch() {
    for (;;) {
      let pause = PAUSES.refused;
      try {
        /** @type {Frame} */
        const frame = await this.link.frame();
        if (!this.#last) await this.#listScenes(frame.path === null);
        document.body.classList.toggle("embedded", frame.embedded);
        this.#show(frame);
        pause = frame.sample || frame.running ? 0 : PAUSES.idle;
      } catch (error) {
        showFailure(/** @type {Error} */ (error).message);
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
      await new Promise(requestAnimationFrame);
    }
  }

  /** @param {boolean} isEmpty */
  async #listScenes(isEmpty) {
    /** @type {{ scenes: string[] }} */
    const { scenes } = await this.link.call("scenes");
    const items = scenes.map((path) => {
      const button = tagged("button", path);
      button.addEventListener("click", () => {
        this.request(() => this.#choose(path));
        this.#browser.open = isRoomy();
      });
      return button;
    });
    element("scenes", HTMLElement).replaceChildren(...items);
    Object.assign(this.#browser, { hidden: items.length === 0, open: isEmpty || isRoomy() });
  }

  /** @param {Frame} frame */
  #show(frame) {
    const { stage } = this;
    const { setting, sample, step } = frame;
    const scene = JSON.stringify([setting, frame.loads]);
    const isNew = setting !== null && scene !== this.#scene;
    if (setting) {
      this.#visuals = [];
      this.#scene = scene;
      stage.forgetMeshes();
      if (isNew) stage.open({ ...setting, runs: [], parting: null });
    }
    if (isNew) this.#refusal = "";
    this.#visuals = this.#visuals.concat(frame.visuals);
    if (frame.meshes.length > 0) stage.addMeshes(frame.meshes);
    if (sample) {
      const steps = setting || !this.#last ? -1 : step - this.#last.step;
      this.#ids = frame.ids;
      this.#changed = performance.now();
      stage.show(bodiesOf(sample, this.#visuals, 0), sample, steps < 0 ? undefined : steps / frame.rate);
      write("hash", sample.caption);
    }
    if (isNew) stage.uncover();
    if (!this.#last) followAddress(stage);
    this.#caption(frame);
    this.#last = frame;
  }

  /** @param {Frame} frame */
  #caption({ setting, path, summary, losses, warnings, step, running, speed, fault, embedded }) {
    const last = this.#last;
    if (setting || losses !== last?.losses) {
      const notes = losses ? [losses, ...warnings] : warnings;
      introduce({ title: path ?? "Instep", runs: [summary], notes, parting: null });
      for (const button of element("scenes", HTMLElement).children)
        button.ariaCurrent = String(button.textContent === path);
    }
    if (running && (speed !== last?.speed || !last.running)) {
      const isListed = [...this.#speed.options].some((option) => Number(option.value) === speed);
      if (!isListed) this.#speed.add(new Option(`${speed}×`, String(speed)));
      this.#speed.value = String(speed);
    }
    write("summary", summary);
    write("step", `step ${step}`);
    element("play", HTMLElement).ariaPressed = String(running);
    const isStill = !running && performance.now() - this.#changed > STILL;
    const advice = embedded ? "A body follows once the program steps." : "Run it to pull a body.";
    const hint = this.isPulling && isStill ? `The world is paused. ${advice}` : "";
    showFailure(this.#refusal || (fault ? `Paused: ${fault.message}` : hint));
  }
}
