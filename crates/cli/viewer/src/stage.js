// Shows one frame at a time: the camera, the selection, the overlays and the picture. It knows nothing of where frames
// come from, and draws only when something has changed.

import { Camera } from "viewer/camera.js";
import { element } from "viewer/dom.js";
import { Follower } from "viewer/follower.js";
import { showBody } from "viewer/panel.js";
import { Renderer } from "viewer/renderer.js";
import { choiceOf, drawablesOf, isChosen, strokesOf } from "viewer/scene.js";
import { surfaceOf } from "viewer/surface.js";

/** @import { Area } from "viewer/camera.js" */
/** @import { Body, Mesh, Recording, Sample } from "viewer/recording.js" */
/** @import { Choice } from "viewer/scene.js" */
/** @import { Surface } from "viewer/surface.js" */

/** @typedef {Pick<Recording, "up" | "origin" | "runs" | "parting">} Setting What holds for a whole scene. */

/** As a share of the camera's distance. */
const NORMAL_LENGTH = 0.015;

export const prefersStillness = () => matchMedia("(prefers-reduced-motion)").matches;

export class Stage {
  canvas = element("canvas", HTMLCanvasElement);
  camera = new Camera();
  renderer = new Renderer(this.canvas, this.camera);
  /** @type {Setting} */
  setting = { up: this.camera.up, origin: [0, 0, 0], runs: [], parting: null };
  /** @type {Surface[]} */
  #surfaces = [];
  follower = new Follower(this.setting.up, this.#surfaces, null);
  /** While it is, the camera follows nothing. */
  #isHeld = false;
  /** @type {Body[]} */
  #bodies = [];
  /** @type {Sample | undefined} */
  #sample;
  /** @type {Choice | undefined} */
  #choice;
  /** The part of the canvas that the cards leave free. */
  #free = element("free", HTMLElement);
  #switches = [...element("overlays", HTMLElement).querySelectorAll("input")];
  /** When the picture that is on its way was asked for, in milliseconds. @type {number | undefined} */
  #requested;
  /** The seconds of simulation shown since the last picture. */
  #simulated = 0;

  constructor() {
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(this.canvas, this.camera);
      this.renderer.load(this.#surfaces);
      this.redraw();
    });
    const observer = new ResizeObserver(() => this.redraw());
    // The free part can move without changing size, but only as a column does.
    for (const box of [this.canvas, this.#free, ...document.querySelectorAll(".column")])
      observer.observe(box);
  }

  /**
   * Clears the stage for a scene.
   * @param {Setting} setting
   */
  open(setting) {
    this.setting = setting;
    this.#surfaces = [];
    this.#choice = undefined;
    this.#isHeld = false;
    this.follower = new Follower(setting.up, this.#surfaces, setting.parting);
    this.camera.reset(setting.up);
    this.addMeshes([]);
    this.show([], undefined);
  }

  /** Drops the meshes, and keeps the camera and the selection. A frame must follow before the next picture. */
  forgetMeshes() {
    this.#surfaces.length = 0;
    this.#bodies = [];
  }

  /** @param {boolean} isHeld */
  hold(isHeld) {
    this.#isHeld = isHeld;
    this.show(this.#bodies, this.#sample, 0);
  }

  /**
   * Their indices follow those of the meshes added before.
   * @param {Mesh[]} meshes
   */
  addMeshes(meshes) {
    for (const mesh of meshes) this.#surfaces.push(surfaceOf(mesh));
    this.renderer.load(this.#surfaces);
  }

  /**
   * @param {Body[]} bodies
   * @param {Sample | undefined} sample The source of the overlays.
   * @param {number} [seconds] The simulated time since the last frame. Without it, the camera cuts to this one.
   */
  show(bodies, sample, seconds) {
    this.#bodies = bodies;
    this.#sample = sample;
    if (this.#isHeld) return this.redraw();
    this.follower.see(bodies, seconds);
    if (seconds === undefined) this.follower.glide(Infinity);
    else this.#simulated += seconds;
    this.redraw();
  }

  get overlays() {
    return new Set(this.#switches.filter((input) => input.checked).map((input) => input.name));
  }

  set overlays(names) {
    for (const input of this.#switches) input.checked = names.has(input.name);
    this.redraw();
  }

  get drawables() {
    return drawablesOf(this.#bodies, this.overlays, this.#choice, this.setting.parting);
  }

  /** Frames what is there now: the selected body, or else the action. */
  reframe() {
    this.camera.release();
    this.follower.reframe();
    this.redraw();
  }

  /**
   * The body at each pixel of part of the next picture, in rows from the bottom.
   * @param {Area} area
   */
  identify(area, drawables = this.drawables) {
    this.#fit();
    return this.renderer.identify(drawables, area);
  }

  /** Turns on X-ray if scenery hides all the action, as a lid or a room does. */
  uncover() {
    const subject = new Set(this.follower.subject.map((extent) => extent.body));
    const area = this.#free.getBoundingClientRect();
    /** @type {(overlays: Set<string>) => boolean} */
    const reveals = (overlays) =>
      this.identify(area, drawablesOf(this.#bodies, overlays, undefined, null)).some(
        (body) => body && subject.has(body),
      );
    const xray = this.overlays.add("xray");
    if (!reveals(this.overlays) && reveals(xray)) this.overlays = xray;
  }

  /**
   * The camera follows the selected body, from where it is in the picture or else from the middle.
   * @param {Choice | undefined} choice
   */
  select(choice, centred = false) {
    this.#choice = choice;
    this.follower.track(choice, centred);
    this.redraw();
  }

  /** @type {(x: number, y: number) => void} */
  selectAt(x, y) {
    const [body] = this.identify({ x, y, width: 1, height: 1 });
    this.select(body && choiceOf(body));
  }

  /** @param {1 | -1} direction */
  selectNext(direction) {
    const bodies = this.drawables.map((drawable) => drawable.body);
    const place = bodies.findIndex((body) => isChosen(body, this.#choice));
    const body = bodies.at(place < 0 ? Math.min(direction, 0) : (place + direction) % bodies.length);
    this.camera.recentre();
    this.select(body && choiceOf(body), true);
  }

  /** Brings the text up to date at once, and the picture at the next refresh. */
  redraw() {
    const chosen = this.#bodies.find((body) => isChosen(body, this.#choice));
    showBody(this.setting, chosen);
    if (this.#requested !== undefined) return;
    this.#requested = performance.now();
    requestAnimationFrame(() => this.#paint());
  }

  #fit() {
    const [free, whole] = [this.#free, this.canvas].map((box) => box.getBoundingClientRect());
    this.camera.fit(this.follower.shot, free, whole);
  }

  #paint() {
    // By the faster of the two clocks, or fast playback would outrun the camera.
    const seconds = Math.max((performance.now() - (this.#requested ?? 0)) / 1000, this.#simulated);
    this.#requested = undefined;
    this.#simulated = 0;
    if (!this.#isHeld) this.follower.glide(prefersStillness() ? Infinity : seconds);
    this.#fit();
    const strokes =
      this.#sample && strokesOf(this.#sample, this.overlays, NORMAL_LENGTH * this.camera.distance);
    this.renderer.draw(this.drawables, strokes ?? [], this.follower.ground);
    if (this.follower.isGliding && !this.#isHeld) this.redraw();
  }
}
