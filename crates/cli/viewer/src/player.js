// The play head: a place in a list of steps that may have gaps.

import { clamp } from "viewer/maths.js";

export class Player {
  frame = 0;
  playing = false;
  speed = 1;
  /** Steps played since the current frame's. */
  #beyond = 0;

  /**
   * @param {number[]} steps The step of each frame.
   * @param {number} rate Steps a second.
   */
  constructor(steps, rate) {
    this.steps = steps;
    this.rate = rate;
    this.last = steps.length - 1;
  }

  /** How far it is to the next frame, from 0 to 1. */
  get share() {
    return this.playing ? this.#beyond / this.#gap : 0;
  }

  get #gap() {
    return this.steps[this.frame + 1] - this.steps[this.frame];
  }

  /** @param {number} frame */
  pauseAt(frame) {
    this.frame = clamp(frame, 0, this.last);
    this.playing = false;
    this.#beyond = 0;
  }

  /**
   * The first frame that is not before a step.
   * @param {number} step
   */
  frameOf(step) {
    const frame = this.steps.findIndex((kept) => kept >= step);
    return frame < 0 ? this.last : frame;
  }

  toggle() {
    const play = !this.playing;
    this.pauseAt(play && this.frame === this.last ? 0 : this.frame);
    this.playing = play && this.last > 0;
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (!this.playing) return;
    this.#beyond += seconds * this.speed * this.rate;
    while (this.frame < this.last && this.#beyond >= this.#gap) {
      this.#beyond -= this.#gap;
      this.frame++;
    }
    if (this.frame === this.last) this.pauseAt(this.last);
  }
}
