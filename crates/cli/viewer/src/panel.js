// The text on the cards.

import { element, tagged, write } from "viewer/dom.js";
import { add } from "viewer/maths.js";
import { COMPARED } from "viewer/palette.js";

/** @import { Vec3 } from "viewer/maths.js" */
/** @import { Body, Recording } from "viewer/recording.js" */
/** @import { Setting } from "viewer/stage.js" */

/** Whether a list can lie open and take no room from the picture. */
export const isRoomy = () => matchMedia("(min-width: 700px) and (min-height: 500px)").matches;

/** @param {Pick<Recording, "title" | "runs" | "notes" | "parting">} recording */
export function introduce({ title, runs, notes, parting }) {
  document.title = `${title} · Instep`;
  write("title", title);
  write("summary", runs.join("\n"));
  element("notes", HTMLElement).replaceChildren(...notes.map((note) => tagged("li", note)));
  Object.assign(element("remarks", HTMLElement), {
    hidden: notes.length === 0,
    open: isRoomy(),
  });
  if (!parting) return;
  write("parting", parting.text);
  const legend = element("legend", HTMLTableElement);
  legend.hidden = false;
  legend.tBodies[0].replaceChildren(
    ...["Solid", "Ghost"].map((style, run) =>
      tagged("tr", tagged("th", style), ...Object.values(COMPARED).map((colours) => swatch(colours[run]))),
    ),
  );
}

/** @param {Vec3} colour */
function swatch(colour) {
  const cell = tagged("td");
  cell.style.backgroundColor = `color(srgb ${colour.join(" ")})`;
  return cell;
}

/** @param {string} message Empty when there is none. */
export function showFailure(message) {
  write("failure", message);
  element("failure", HTMLElement).hidden = message === "";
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

/** @type {(value: string | number[]) => HTMLElement} */
const definition = (value) =>
  typeof value === "string"
    ? tagged("dd", value)
    : Object.assign(tagged("dd", columns(value)), { className: "vector" });

/** @type {(setting: Setting, body: Body | undefined) => void} */
export function showBody({ runs, origin }, body) {
  element("body", HTMLElement).hidden = !body;
  if (!body) return;
  const { id, name, kind, mass, soft } = body.visual;
  const simulated = kind === "dynamic" || kind === "kinematic";
  /** @type {[label: string, value: string | number[] | false][]} */
  const rows = [
    ["run", runs.length > 1 && (body.run === 0 ? "first" : "second")],
    ["id", String(id)],
    ["kind", kind === "dynamic" ? `${soft?.kind ?? kind}, ${body.asleep ? "asleep" : "awake"}` : kind],
    ["island", body.island >= 0 && String(body.island)],
    ["mass", mass !== null && `${Number(mass.toPrecision(4))} kg`],
    ["particles", !!soft && String(body.particles.length)],
    ["torn", !!body.deformation?.torn && String(body.deformation.torn)],
    ["position", add(origin, body.position)],
    ["rotation", !soft && body.rotation],
    ["velocity", simulated && body.velocity],
    ["spin", simulated && !soft && body.spin],
  ];
  write("name", name);
  element("state", HTMLElement).replaceChildren(
    ...rows.flatMap(([label, value]) => (value ? [tagged("dt", label), definition(value)] : [])),
  );
}
