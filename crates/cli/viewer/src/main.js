// Puts the page's recording on the stage.

import { followAddress } from "viewer/address.js";
import { control } from "viewer/controls.js";
import { element } from "viewer/dom.js";
import { introduce, showFailure } from "viewer/panel.js";
import { Playback } from "viewer/playback.js";
import { prefersStillness, Stage } from "viewer/stage.js";

/** @import { Recording } from "viewer/recording.js" */

addEventListener("error", (event) => showFailure(event.error?.message ?? event.message));

/** @type {Recording} */
const recording = JSON.parse(element("recording", HTMLScriptElement).text);
introduce(recording);

/** The tests read its id buffer. */
export const stage = new Stage();
const playback = new Playback(recording, stage);
control(stage);
document.body.classList.add("ready");

if (recording.parting) playback.goToParting();
else if (!prefersStillness()) playback.toggle();
stage.uncover();
followAddress(stage, playback);
addEventListener("hashchange", () => followAddress(stage, playback));
