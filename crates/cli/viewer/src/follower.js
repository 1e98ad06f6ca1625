// Decides what the camera takes in: a sphere, the shot, that keeps the action or one body in sight.
//
// It needs no frame but the present one and the one that it surveyed, so it serves a running world as well as a
// recording, and a step looks the same however it was reached. The shot stays at home for as long as the action does.

import { actionOf, legibleReach, openingActionOf, partingActionOf } from "viewer/action.js";
import { boxOf, enclose, extentOf, reachFrom } from "viewer/bounds.js";
import { add, clamp, corners, distance, dot, mix, scale, subtract, zip } from "viewer/maths.js";
import { isChosen } from "viewer/scene.js";

/** @import { Opening } from "viewer/action.js" */
/** @import { Extent, Sphere } from "viewer/bounds.js" */
/** @import { Vec3 } from "viewer/maths.js" */
/** @import { Body, Parting } from "viewer/recording.js" */
/** @import { Ground } from "viewer/renderer.js" */
/** @import { Choice } from "viewer/scene.js" */
/** @import { Surface } from "viewer/surface.js" */

/** The time constant with which the shot closes on its goal. */
const GLIDE_SECONDS = 0.25;
/** A glide ends within this share of the shot's radius, which is less than a pixel. */
const SETTLED = 1e-3;
/** A shot's radius is at least this many of the action's, and this many of its largest body's. */
const MARGINS = { action: 1.08, body: 1.7 };
/** Scenery is shown whole if that makes the shot at most this many times as wide. */
const SCENERY_GROWTH = 3;
/** The grid's step is the power of ten that comes nearest to this many cells across the first shot. */
const GRID_CELLS = 15;
/** @type {Vec3} */
const ZERO = [0, 0, 0];
/** The shot of a world with nothing to measure it by. @type {Sphere} */
const EMPTY = { centre: ZERO, radius: 5 };

/** @type {(body: Body) => boolean} */
const isDrawn = ({ visual }) => visual.parts.length > 0 || visual.soft !== undefined;
/** @type {(body: Body) => boolean} */
const isBounded = (body) => isDrawn(body) && !body.visual.parts.some((part) => part.endless);
/** @type {(extent: Extent) => boolean} */
const canMove = ({ body }) => body.visual.kind !== "static";

export class Follower {
  /** What the camera should take in now. */
  shot = EMPTY;
  /** The bodies that the shot is of. @type {Extent[]} */
  subject = [];
  /** @type {Opening} */
  #opening;
  /** The grid that gives the scene its scale. @type {Ground} */
  ground = { floor: 0, gridStep: 1 };
  #hasOpened = false;
  #home = EMPTY;
  #goal = EMPTY;
  /** @type {Body[]} */
  #bodies = [];
  /**
   * A body to follow in place of the action, and the shot relative to it.
   * @type {{ choice: Choice, shot: Sphere } | undefined}
   */
  #tracked;

  /**
   * @param {Vec3} up
   * @param {Surface[]} surfaces It may grow.
   * @param {Parting | null} parting
   */
  constructor(up, surfaces, parting) {
    this.#opening = { up, floor: 0, span: 2 * EMPTY.radius };
    this.surfaces = surfaces;
    this.parting = parting;
  }

  get isGliding() {
    return this.shot !== this.#goal;
  }

  /**
   * Takes the measure of a scene. Unless told sooner, it does so at the first frame in which something can move.
   * @param {Body[]} bodies
   * @param {Body[]} later Any bodies of other frames that the first shot should hold as well.
   */
  survey(bodies, later = []) {
    const { up } = this.#opening;
    const extents = this.#extentsOf([...bodies, ...later]);
    const movers = extents.filter(canMove);
    this.#hasOpened = movers.length > 0;
    const action = this.#hasOpened ? openingActionOf(movers) : extents;
    const { centre, radius } = action.length > 0 ? enclose(action) : EMPTY;
    const floor = bodies
      .filter(isDrawn)
      .flatMap((body) => corners(...boxOf(body, this.surfaces)))
      .reduce((least, corner) => Math.min(least, dot(corner, up)), dot(centre, up));
    this.#opening = { up, floor, span: 2 * (radius || EMPTY.radius) };
    this.#home = this.#hasOpened ? this.#withScenery(action, bodies) : { centre, radius };
    const width = 2 * withMargin(this.#home, []).radius;
    this.ground = { floor, gridStep: 10 ** Math.round(Math.log10(width / GRID_CELLS)) };
  }

  /**
   * Turns to the bodies of a frame.
   * @param {Body[]} bodies
   * @param {number} seconds The simulated time since the last frame, if this one follows on from it.
   */
  see(bodies, seconds = 0) {
    const before = this.#goal;
    this.#bodies = bodies;
    if (!this.#hasOpened) this.survey(bodies);
    this.#aim();
    // Gliding alone would trail a fast subject. So the shot also keeps pace with as much of its goal's travel as the
    // subject's velocity explains, which leaves to the glide only the jumps, as when a body spawns or strays.
    const velocity = this.subject.reduce((sum, { body }) => add(sum, body.velocity), ZERO);
    const travel = zip(
      scale(velocity, seconds / (this.subject.length || 1)),
      subtract(this.#goal.centre, before.centre),
      (expected, found) => clamp(expected, Math.min(found, 0), Math.max(found, 0)),
    );
    this.shot = { centre: add(this.shot.centre, travel), radius: this.shot.radius };
  }

  /**
   * Moves the shot toward its goal.
   * @param {number} seconds `Infinity` takes it there at once.
   */
  glide(seconds) {
    const { centre, radius } = this.#goal;
    const left = Math.exp(-seconds / GLIDE_SECONDS);
    const shot = {
      centre: mix(centre, this.shot.centre, left),
      radius: radius + left * (this.shot.radius - radius),
    };
    const error = distance(shot.centre, centre) + Math.abs(shot.radius - radius);
    this.shot = error > SETTLED * radius ? shot : this.#goal;
  }

  /**
   * Follows one body, or with no choice the action again.
   * @param {Choice | undefined} choice
   * @param {boolean} centred Otherwise the body keeps its place in the picture.
   */
  track(choice, centred) {
    const extent = this.#find(choice);
    const centre = centred || !extent ? ZERO : subtract(this.shot.centre, extent.centre);
    this.#tracked = choice && { choice, shot: { centre, radius: this.shot.radius } };
    this.#aim();
  }

  /** Makes a new home round the subject as it is now. */
  reframe() {
    if (this.subject.length === 0) return;
    if (this.#tracked && this.#find(this.#tracked.choice)) {
      this.#tracked.shot = { centre: ZERO, radius: MARGINS.body * this.subject[0].radius };
    } else this.#home = this.#withScenery(this.subject, this.#bodies);
    this.#aim();
  }

  /** @param {Body[]} bodies */
  #extentsOf(bodies) {
    return bodies.filter(isBounded).map((body) => extentOf(body, this.surfaces));
  }

  /** @param {Choice | undefined} choice */
  #find(choice) {
    return this.#extentsOf(this.#bodies.filter((body) => isChosen(body, choice))).find(canMove);
  }

  #aim() {
    const tracked = this.#find(this.#tracked?.choice);
    if (this.#tracked && tracked) {
      const { centre, radius } = this.#tracked.shot;
      this.subject = [tracked];
      this.#goal = { centre: add(tracked.centre, centre), radius };
      return;
    }
    const extents = this.#extentsOf(this.#bodies);
    const movers = extents.filter(canMove);
    const parted = this.parting ? partingActionOf(extents, this.#opening, this.parting) : [];
    this.subject = parted.length > 0 || movers.length === 0 ? parted : actionOf(movers, this.#opening);
    this.#goal = withMargin(holding(this.#home, this.subject), this.subject);
  }

  /**
   * The sphere round some action and what it stands on or falls toward: static bodies whole if they are small, as a
   * table is, and else their nearest points.
   * @type {(action: Extent[], bodies: Body[]) => Sphere}
   */
  #withScenery(action, bodies) {
    const bare = enclose(action);
    const widest = SCENERY_GROWTH * withMargin(bare, action).radius;
    const scenery = bodies.filter((body) => body.visual.kind === "static" && isDrawn(body));
    const context = scenery.flatMap((body) => {
      const whole = extentOf(body, this.surfaces);
      if (enclose([bare, whole]).radius <= widest) return [whole];
      const [low, high] = boxOf(body, this.surfaces);
      const centre = zip(zip(bare.centre, low, Math.max), high, Math.min);
      const offset = subtract(bare.centre, centre);
      const height = dot(offset, this.#opening.up);
      const isBeneath = distance(offset, scale(this.#opening.up, height)) <= bare.radius;
      return isBeneath && height > 0 && height <= legibleReach(action) ? [{ centre, radius: 0 }] : [];
    });
    return enclose([...action, ...context]);
  }
}

/**
 * Home, moved and grown until it holds the action. It moves twice as far as it must, so that action which leaves for
 * good ends up in the middle of the picture and not at its edge.
 * @type {(home: Sphere, action: Sphere[]) => Sphere}
 */
function holding(home, action) {
  const overshoot = reachFrom(home.centre, action) - home.radius;
  if (overshoot <= 0) return home;
  const middle = enclose(action).centre;
  const centre = mix(home.centre, middle, Math.min((2 * overshoot) / distance(home.centre, middle), 1));
  return { centre, radius: Math.max(home.radius, reachFrom(centre, action)) };
}

/** @type {(sphere: Sphere, subject: Extent[]) => Sphere} */
function withMargin({ centre, radius }, subject) {
  const largest = subject.reduce((most, extent) => Math.max(most, extent.radius), 0);
  return { centre, radius: Math.max(MARGINS.action * radius, MARGINS.body * largest) || EMPTY.radius };
}
