"""A Gymnasium environment: balance a pole by pushing the cart that it is hinged on.

python examples/python/cartpole_env.py
"""

from typing import Any

import gymnasium
import instep
import numpy as np
from numpy.typing import NDArray

MAX_FORCE = 20.0  # N
MAX_TRAVEL = 2.4  # m
MAX_LEAN = 0.5  # rad
MAX_SPEED = 50.0  # m/s and rad/s: more than an episode can reach
MAX_STEPS = 500
JOINTS = ("slide", "hinge")

Array = NDArray[np.float32]


def build(lean: float) -> instep.World:
    """A cart of 1 kg on a rail, with a pole of 1 m and 100 g that leans toward +X."""
    world = instep.World(sleep=False)
    rail = world.add_body(instep.Cuboid((2.6, 0.02, 0.02)), kind="static", position=(0, 0, -0.15))
    cart = world.add_body(instep.Cuboid((0.2, 0.1, 0.1)), mass=1)
    rod = instep.Collider(instep.Cuboid((0.02, 0.5, 0.02)), position=(0, 0.5, 0))
    # A world normalises this. A sine would bring in the host's own rounding.
    pole = world.add_body(rod, mass=0.1, rotation=(0, 0, -lean / 2, 1))
    world.add_joint("slider", (rail, cart), axis=(1, 0, 0), name="slide")
    world.add_joint("hinge", (cart, pole), axis=(0, 0, -1), angle=lean, name="hinge")
    return world


class CartPole(gymnasium.Env[Array, Array]):
    """Observes the travel, the lean and their rates. The action is a force, from -1 to 1.

    An episode repeats exactly under a seed, and a pickle or a deep copy goes on from where it was.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 60}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None) -> None:
        self.render_mode = render_mode
        high = np.array([2 * MAX_TRAVEL, np.pi, MAX_SPEED, MAX_SPEED], np.float32)
        self.observation_space = gymnasium.spaces.Box(-high, high)
        self.action_space = gymnasium.spaces.Box(-1, 1, (1,), np.float32)
        self.world = build(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.world = build(self.np_random.uniform(-0.1, 0.1))
        return self._observe(), {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        self.world.drive_joints(["slide"], effort=MAX_FORCE * np.clip(action, -1, 1))
        self.world.step()
        seen = self._observe()
        has_failed = bool(abs(seen[0]) > MAX_TRAVEL or abs(seen[1]) > MAX_LEAN)
        return seen, float(not has_failed), has_failed, self.world.step_count >= MAX_STEPS, {}

    def render(self) -> Any:
        if self.render_mode != "rgb_array":
            return None
        return self.world.render(eye=(0, 0.5, 4), target=(0, 0.5, 0)).colour

    def _observe(self) -> Array:
        readings = [self.world.joint_positions(JOINTS), self.world.joint_speeds(JOINTS)]
        return np.concatenate(readings, dtype=np.float32)


gymnasium.register("InstepCartPole-v0", entry_point=f"{__name__}:CartPole")


def balance(seen: Array) -> Array:
    """A linear controller, which pushes the cart under the pole."""
    travel, lean, speed, spin = seen
    return np.array([(1 * travel + 40 * lean + 2 * speed + 8 * spin) / MAX_FORCE], np.float32)


def main() -> None:
    env = CartPole()
    seen, _ = env.reset(seed=0)
    total, is_over = 0.0, False
    while not is_over:
        seen, reward, has_failed, is_cut_off, _ = env.step(balance(seen))
        total, is_over = total + reward, has_failed or is_cut_off
    print(f"return {total:.0f}, hash {env.world.hash():016x}")


if __name__ == "__main__":
    main()
