// The text around the canvas. Whatever comes from a user's file goes in through `textContent`.

import { add } from "viewer/maths.js";

/** @import { Player } from "viewer/player.js" */
/** @import { Body, Recording } from "viewer/recording.js" */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page lacks #${id}.`);
  return found;
}

/** @type {(tag: string, text: string) => HTMLElement} */
const tagged = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/** @type {(id: string, text: string) => void} */
export function write(id, text) {
  Object.assign(element(id, HTMLElement), { textContent: text, hidden: false });
}

/** @type {(recording: Recording, player: Player) => void} */
export function introduce({ title, runs, notes, parting }, player) {
  document.title = `${title} · Instep`;
  write("title", title);
  write("summary", runs.join("\n"));
  element("notes", HTMLElement).replaceChildren(...notes.map((note) => tagged("li", note)));
  element("timeline", HTMLInputElement).max = String(player.last);
  if (!parting) return;
  write("parting", parting.text);
  const marker = element("marker", HTMLElement);
  marker.hidden = false;
  marker.style.setProperty("--at", String(player.frameOf(parting.step) / (player.last || 1)));
}

/** @type {(recording: Recording, player: Player) => void} */
export function showPlayHead({ frames, parting }, player) {
  const { step, samples } = frames[player.frame];
  const end = String(player.steps[player.last]);
  write("step", `step ${String(step).padStart(end.length)} / ${end}`);
  write("hash", samples.map((sample) => sample?.caption ?? "not recorded").join("\n"));
  element("hash", HTMLElement).classList.toggle("parted", parting !== null && step >= parting.step);
  element("timeline", HTMLInputElement).value = String(player.frame);
  element("play", HTMLElement).ariaPressed = String(player.playing);
}

/** @type {(values: number[]) => string} */
const columns = (values) =>
  values
    .map((value) =>
      value
        .toFixed(3)
        .replace(/^-(?=0\.000)/, "")
        .padStart(6),
    )
    .join(" ");

/** @type {(recording: Recording, body: Body | undefined) => void} */
export function showBody(recording, body) {
  element("body", HTMLElement).hidden = !body;
  if (!body) return;
  const { id, name, kind, mass, soft } = body.visual;
  const simulated = kind === "dynamic" || kind === "kinematic";
  /** @type {[label: string, value: string | false][]} */
  const rows = [
    ["run", recording.runs.length > 1 && (body.run === 0 ? "first" : "second")],
    ["id", String(id)],
    ["kind", kind === "dynamic" ? `${soft?.kind ?? kind}, ${body.asleep ? "asleep" : "awake"}` : kind],
    ["island", body.island >= 0 && String(body.island)],
    ["mass", mass !== null && `${Number(mass.toPrecision(4))} kg`],
    ["particles", !!soft && String(body.particles.length)],
    ["torn", !!body.deformation?.torn && String(body.deformation.torn)],
    ["position", columns(add(recording.origin, body.position))],
    ["rotation", !soft && columns(body.rotation)],
    ["velocity", simulated && columns(body.velocity)],
    ["spin", simulated && !soft && columns(body.spin)],
  ];
  write("name", name);
  element("state", HTMLElement).replaceChildren(
    ...rows.flatMap(([label, value]) => (value ? [tagged("dt", label), tagged("dd", value)] : [])),
  );
}
