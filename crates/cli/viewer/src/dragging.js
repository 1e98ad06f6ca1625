// Pulls a body of a live world after the pointer, in the plane that faces the camera through the point that was pressed.

import { add, dot, scale, subtract } from "viewer/maths.js";

/** @import { Grip } from "viewer/gestures.js" */
/** @import { Live } from "viewer/live.js" */
/** @import { Vec3 } from "viewer/maths.js" */

/**
 * Takes hold of the body at a pixel, if it is one that forces can move.
 * @type {(live: Live, x: number, y: number) => Grip | undefined}
 */
export function grip(live, x, y) {
  const { stage, link } = live;
  const [body] = stage.identify({ x, y, width: 1, height: 1 });
  if (body?.visual.kind !== "dynamic") return undefined;

  const id = live.idOf(body);
  const { origin } = stage.setting;
  const [eye, back] = [add(origin, stage.camera.eye), stage.camera.back];
  /** @type {(x: number, y: number) => Vec3} */
  const through = (x, y) => stage.camera.ray(x, y, stage.canvas.getBoundingClientRect());
  const pressed = through(x, y);
  let [aim, depth, isQueued] = [pressed, 0, false];
  const target = () => add(eye, scale(aim, depth / dot(aim, back)));

  // Were the camera to follow the body, the target would run ahead of both.
  stage.hold(true);
  const takeHold = async () => {
    const [hit] = (await link.call("read", { rays: [{ origin: eye, direction: pressed }] })).rays;
    // The body may have moved since it was drawn, or lie behind an outline. It is then held by its middle.
    const point = hit?.body === id ? hit.point : undefined;
    depth = dot(subtract(point ?? add(origin, body.position), eye), back);
    await link.call("drag", { body: id, point, target: target() });
  };
  // A click must not disturb the world, so nothing is sent until the pointer moves.
  let hasMoved = false;
  return {
    move(x, y) {
      aim = through(x, y);
      if (!hasMoved) live.request(takeHold);
      hasMoved = true;
      live.isPulling = true;
      if (isQueued) return;
      isQueued = true;
      live.request(() => {
        isQueued = false;
        // A reset or a load ends the drag, which is no fault.
        return link.call("drag", { target: target() }).catch(() => {});
      });
    },
    release() {
      stage.hold(false);
      live.isPulling = false;
      if (hasMoved) live.request(() => link.call("release"));
    },
  };
}
