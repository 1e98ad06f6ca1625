"""Runs panda-gym on one engine and prints the outcome as JSON: `panda_runs.py MODULE`."""

import importlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pybullet_data

EPISODES = 30
TASKS = ["Reach", "Slide", "Push", "PickAndPlace", "Stack", "Flip"]


def towards(tip, target, speed=1.0):
    """An action of 1 asks for 5 cm."""
    move = (np.asarray(target) - tip) / 0.05
    return move * min(1, speed / max(np.linalg.norm(move), 1e-9))


def reach(seen, _step):
    return towards(seen["observation"][:3], seen["desired_goal"])


def push(seen, _step):
    """Goes over the cube to the side away from the goal, comes down and pushes."""
    tip, cube = seen["observation"][:3], seen["achieved_goal"]
    ahead = (seen["desired_goal"] - cube) * (1, 1, 0)
    ahead /= np.linalg.norm(ahead)
    offset = (tip - cube) * (1, 1, 0)
    along = offset @ ahead
    aside = np.linalg.norm(offset - along * ahead)
    if along < -0.01 and aside < 0.02 and tip[2] < 0.035:
        return towards(tip, cube - 0.005 * ahead, 0.5)
    behind = cube - 0.055 * ahead
    if np.linalg.norm((tip - behind)[:2]) < 0.02:
        return towards(tip, behind)
    if tip[2] < 0.06 and along > -0.035:
        return towards(tip, (*tip[:2], 0.09))
    return towards(tip, (*behind[:2], min(tip[2], 0.08) if along < -0.035 else 0.08))


def pick_and_place(seen, step):
    """Hovers, descends, grips and carries, by the clock."""
    tip, cube, width = seen["observation"][:3], seen["achieved_goal"], seen["observation"][6]
    open_up = (0.08 - width) / 0.2
    if step < 10:
        return [*towards(tip, cube + (0, 0, 0.07)), open_up]
    if step < 17:
        return [*towards(tip, cube), open_up]
    if step < 21:
        return [*towards(tip, cube), -1]
    return [*towards(cube, seen["desired_goal"], 0.7), -1]


POLICIES = {"Reach": reach, "Push": push, "PickAndPlace": pick_and_place}


def solve(env, policy):
    """Counts successes over seeds that do not start solved."""
    outcomes, seed = [], 0
    while len(outcomes) < EPISODES:
        seen, info = env.reset(seed=seed)
        seed += 1
        if info["is_success"]:
            continue
        step, solved, late = 0, False, False
        while not (solved or late):
            seen, _, solved, late, _ = env.step(np.asarray(policy(seen, step), np.float32))
            step += 1
        outcomes.append(solved)
    return sum(outcomes)


def play(env, actions):
    seen = [env.step(action)[0] for action in actions]
    return [s["observation"].tolist() for s in seen]


def exercise(env, exact):
    rng = np.random.default_rng(0)
    actions = rng.uniform(-1, 1, (8, *env.action_space.shape)).astype(np.float32)
    start, _ = env.reset(seed=5)
    report = {"start": {k: v.tolist() for k, v in start.items()}, "first": play(env, actions)}
    if exact:
        saved = env.unwrapped.save_state()
        report["onward"] = play(env, actions)
        env.unwrapped.restore_state(saved)
        report["restored"] = play(env, actions)
        env.unwrapped.remove_state(saved)
        env.reset(seed=5)
        report["again"] = play(env, actions)
        image = env.render()
        colours = len(np.unique(image.reshape(-1, 3), axis=0))
        report["image"] = [list(image.shape), str(image.dtype), colours]
    return report


def supply_texture(folder):
    """The wheel of panda-gym 3.0.7 lacks Flip's texture, without which PyBullet refuses Flip."""
    assets = importlib.import_module("panda_gym.assets")
    if not Path(assets.get_data_path(), "colored_cube.png").exists():
        shutil.copy(Path(pybullet_data.getDataPath(), "cube.png"), Path(folder, "colored_cube.png"))
        assets.get_data_path = lambda: folder


def main(module, folder):
    sys.modules["pybullet"] = importlib.import_module(module)
    gymnasium = importlib.import_module("gymnasium")
    supply_texture(folder)
    exact = module != "pybullet"
    report = {"runs": {}, "solved": {}, "made": []}
    for name in importlib.import_module("panda_gym").ENV_IDS:
        if "Dense" in name and not exact:
            continue
        env = gymnasium.make(name, render_width=48, render_height=32)
        report["made"].append(name)
        if "Dense" not in name:
            report["runs"][name] = exercise(env, exact)
        task = name.removeprefix("Panda").removesuffix("-v3")
        if task in POLICIES:
            report["solved"][task] = solve(env, POLICIES[task])
        env.close()
    print("\nreport", json.dumps(report), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], scratch)
