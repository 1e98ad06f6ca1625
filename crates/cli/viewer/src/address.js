// Follows an address that ends like `#step=120&eye=4,3,8&target=0,1,0&show=contacts,joints&body=7`.

import { subtract } from "viewer/maths.js";

/** @import { Vec3 } from "viewer/maths.js" */
/** @import { Playback } from "viewer/playback.js" */
/** @import { Stage } from "viewer/stage.js" */

/** @type {(stage: Stage, playback?: Playback) => void} */
export function followAddress(stage, playback) {
  const options = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: string) => Vec3 | undefined} */
  const point = (name) => {
    const [x, y, z] = (options.get(name) ?? "").split(",").map(Number);
    return [x, y, z].every(Number.isFinite) ? subtract([x, y, z], stage.setting.origin) : undefined;
  };
  const [eye, target, shown] = [point("eye"), point("target"), options.get("show")?.split(",")];
  if (options.has("step")) playback?.seekStep(Number(options.get("step")));
  if (options.has("body")) stage.select({ run: 0, id: Number(options.get("body")) });
  if (shown) stage.overlays = new Set(shown);
  if (eye) stage.camera.look(eye, target ?? stage.follower.shot.centre);
  stage.redraw();
}
