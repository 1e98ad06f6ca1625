// Puts on the stage the page's recording, or without one the world of the server that the page came from.

import { followAddress } from "viewer/address.js";
import { control } from "viewer/controls.js";
import { element } from "viewer/dom.js";
import { grip } from "viewer/dragging.js";
import { Link } from "viewer/link.js";
import { Live } from "viewer/live.js";
import { introduce, showFailure } from "viewer/panel.js";
import { Playback } from "viewer/playback.js";
import { prefersStillness, Stage } from "viewer/stage.js";

/** @import { Recording } from "viewer/recording.js" */

addEventListener("error", (event) => showFailure(event.error?.message ?? event.message));

/** @type {Recording | null} */
const recording = JSON.parse(element("recording", HTMLScriptElement).text);
if (recording) introduce(recording);

/** The tests read its id buffer. */
export const stage = new Stage();
if (recording) play(recording);
else watch();

/** @param {Recording} recording */
function play(recording) {
  const playback = new Playback(recording, stage);
  control(stage);
  document.body.classList.add("ready");
  if (recording.parting) playback.goToParting();
  else if (!prefersStillness()) playback.toggle();
  stage.uncover();
  followAddress(stage, playback);
  addEventListener("hashchange", () => followAddress(stage, playback));
}

function watch() {
  const live = new Live(new Link(), stage);
  control(stage, (x, y) => grip(live, x, y));
  document.body.classList.add("ready");
  addEventListener("hashchange", () => followAddress(stage));
}
