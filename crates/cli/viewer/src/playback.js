// Plays a recording on the stage, under the buttons and the timeline.

import { element, onClick, write } from "viewer/dom.js";
import { bindKeys } from "viewer/keys.js";
import { Player } from "viewer/player.js";
import { bodiesAt, bodiesBetween } from "viewer/recording.js";

/** @import { Recording } from "viewer/recording.js" */
/** @import { Stage } from "viewer/stage.js" */

/** A tab that was hidden carries on where it left off. */
const LONGEST_TICK_SECONDS = 0.25;
/** The most poses of a robot that its first shot is made to hold. */
const ROBOT_POSES = 100;

export class Playback {
  #timeline = element("timeline", HTMLInputElement);
  #tick = 0;

  /**
   * @param {Recording} recording
   * @param {Stage} stage
   */
  constructor(recording, stage) {
    this.recording = recording;
    this.stage = stage;
    this.player = new Player(
      recording.frames.map((frame) => frame.step),
      recording.rate,
    );
    stage.open(recording);
    stage.addMeshes(recording.meshes);
    this.#survey();
    this.#layOut();
    this.#bind();
    this.seek(0);
  }

  /** @param {number} frame */
  seek(frame) {
    this.player.pauseAt(frame);
    this.#show();
  }

  /** @param {number} step */
  seekStep(step) {
    this.seek(this.player.frameOf(step));
  }

  toggle() {
    const before = this.player.frame;
    this.player.toggle();
    this.#show(this.player.frame === before ? 0 : undefined);
  }

  goToParting() {
    this.seekStep(this.recording.parting?.step ?? 0);
    this.stage.select(undefined);
    this.stage.reframe();
    this.stage.follower.glide(Infinity);
  }

  /** A recording can look ahead to bodies that spawn later, and to a robot's sweep, to keep its base still. */
  #survey() {
    const { recording, stage } = this;
    const { frames, visuals } = recording;
    const first = frames.findIndex((_, frame) =>
      bodiesAt(recording, frame).some((body) => body.visual.kind !== "static"),
    );
    const stride = Math.ceil(frames.length / ROBOT_POSES);
    const sweep = visuals.some((visual) => visual.kind === "link")
      ? frames.flatMap((_, frame) => (frame % stride === 0 ? bodiesAt(recording, frame) : []))
      : [];
    stage.follower.survey(bodiesAt(recording, Math.max(first, 0)), sweep);
  }

  #layOut() {
    const { player, recording } = this;
    this.#timeline.max = String(player.last);
    // The caption has the width of the longest throughout, or the timeline beside it would move under the pointer.
    const longest = recording.frames.reduce(
      (most, { samples }) => Math.max(most, ...captionsOf(samples).map((caption) => caption.length)),
      0,
    );
    element("hash", HTMLElement).style.setProperty("--characters", String(longest));
    if (!recording.parting) return;
    const marker = element("marker", HTMLElement);
    marker.hidden = false;
    marker.style.setProperty("--at", String(player.frameOf(recording.parting.step) / (player.last || 1)));
  }

  #bind() {
    const { player } = this;
    const toggle = () => this.toggle();
    const [back, forward] = [-1, 1].map((frames) => () => this.seek(player.frame + frames));
    bindKeys([
      { does: "Play, pause", label: "Space", keys: { " ": toggle } },
      { does: "Step", label: "← →", keys: { ArrowLeft: back, ArrowRight: forward } },
      {
        does: "First, last step",
        label: "Home End",
        keys: { Home: () => this.seek(0), End: () => this.seek(player.last) },
      },
    ]);
    onClick("play", toggle);
    onClick("back", back);
    onClick("forward", forward);
    onClick("parting", () => this.goToParting());
    this.#timeline.addEventListener("input", () => this.seek(this.#timeline.valueAsNumber));
    const speed = element("speed", HTMLSelectElement);
    speed.addEventListener("change", () => {
      player.speed = Number(speed.value);
    });
  }

  /** @param {number} [seconds] The simulated time since the last frame shown, unless the play head has jumped. */
  #show(seconds) {
    const { player, recording } = this;
    const shown = performance.now();
    const { step, samples } = recording.frames[player.frame];
    const sample = samples.find((run) => run !== null);
    this.stage.show(bodiesBetween(recording, player.frame, player.share), sample, seconds);

    const end = String(player.steps[player.last]);
    write("step", `step ${String(step).padStart(end.length)} / ${end}`);
    write("hash", captionsOf(samples).join("\n"));
    element("hash", HTMLElement).classList.toggle("parted", step >= (recording.parting?.step ?? Infinity));
    element("play", HTMLElement).ariaPressed = String(player.playing);
    this.#timeline.value = String(player.frame);

    cancelAnimationFrame(this.#tick);
    if (!player.playing) return;
    this.#tick = requestAnimationFrame(() => {
      const elapsed = Math.min((performance.now() - shown) / 1000, LONGEST_TICK_SECONDS);
      player.advance(elapsed);
      this.#show(elapsed * player.speed);
    });
  }
}

/** @type {(samples: Recording["frames"][number]["samples"]) => string[]} */
const captionsOf = (samples) => samples.map((sample) => sample?.caption ?? "not recorded");
