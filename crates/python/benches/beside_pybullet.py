"""Times Instep beside PyBullet: `python benches/beside_pybullet.py [--rounds N]`.

Each engine runs in its own process, because panda-gym imports one by name. They take turns, so
that a change in the machine's load falls on both. Times are CPU times and leave out loading.
"""

import argparse
import importlib
import itertools
import json
import math
import statistics
import subprocess
import sys
import time
from typing import Any

import numpy as np

ENGINES = {"PyBullet": "pybullet", "Instep": "instep.pybullet"}
EPISODES = 10
EPISODE_STEPS = 50
QUADRUPED_STEPS = 4800
STANCE = {"hip": 0.0, "upper": 0.9, "lower": -1.8}


def pick_and_place() -> float:
    """Seconds for each `env.step`, under seeded random actions."""
    importlib.import_module("panda_gym")
    env = importlib.import_module("gymnasium").make("PandaPickAndPlace-v3")
    actions = np.random.default_rng(0).uniform(-1, 1, (EPISODES, EPISODE_STEPS, 4))
    spent = 0.0
    for seed, episode in enumerate(actions.astype(np.float32)):
        env.reset(seed=seed)
        start = time.process_time()
        for action in episode:
            env.step(action)
        spent += time.process_time() - start
    env.close()
    return spent / (EPISODES * EPISODE_STEPS)


def on_a_plane(p: Any) -> int:
    """Connects to a world with gravity and a plane, and returns the plane."""
    p.connect(p.DIRECT)
    p.setAdditionalSearchPath(importlib.import_module("pybullet_data").getDataPath())
    p.setGravity(0, 0, -9.81)
    return int(p.loadURDF("plane.urdf"))


def settled_step(p: Any) -> float:
    """Seconds for each step, after a second in which to settle."""
    for _ in range(240):
        p.stepSimulation()
    start = time.process_time()
    for _ in range(QUADRUPED_STEPS):
        p.stepSimulation()
    return (time.process_time() - start) / QUADRUPED_STEPS


def quadruped(p: Any) -> tuple[float, float, bool]:
    """Seconds for each step of an A1 on position motors, its last height, and if it stands."""
    plane = on_a_plane(p)
    robot = p.loadURDF("a1/a1.urdf", (0, 0, 0.28))
    toes = set()
    for joint in range(p.getNumJoints(robot)):
        info = p.getJointInfo(robot, joint)
        if info[12].endswith(b"toe"):
            toes.add(joint)
        if info[2] == p.JOINT_REVOLUTE:
            angle = STANCE[info[1].decode().split("_")[1]]
            p.resetJointState(robot, joint, angle)
            p.setJointMotorControl2(robot, joint, p.POSITION_CONTROL, angle, force=33.5)
    step = settled_step(p)
    position, orientation = p.getBasePositionAndOrientation(robot)
    upright = p.getMatrixFromQuaternion(orientation)[8] > 0.99
    on_toes = {c[3] for c in p.getContactPoints(robot, plane) if c[9] > 0} == toes
    p.disconnect()
    return step, position[2], upright and on_toes and position[2] > 0.24


def standing_minitaur(p: Any) -> int:
    """Loads a Minitaur, and closes the loop of each leg with a constraint."""
    robot = p.loadURDF("quadruped/minitaur.urdf", (0, 0, 0.2), flags=p.URDF_USE_SELF_COLLISION)
    joints = {p.getJointInfo(robot, j)[1].decode(): j for j in range(p.getNumJoints(robot))}
    for end, (side, sign) in itertools.product(("front", "back"), [("left", -1), ("right", 1)]):
        knees = [joints[f"knee_{end}_{side}{half}_link"] for half in "RL"]
        for knee, half in zip(knees, "RL"):
            hip, angle = joints[f"motor_{end}_{side}{half}_joint"], sign * math.pi / 2
            p.resetJointState(robot, hip, angle)
            p.setJointMotorControl2(robot, hip, p.POSITION_CONTROL, angle, force=3.5)
            p.resetJointState(robot, knee, sign * -2.1834)
            p.setJointMotorControl2(robot, knee, p.VELOCITY_CONTROL, force=0)
        axis_and_toes = (0, 0, 0), (0, 0.005, 0.2), (0, 0.01, 0.2)
        p.createConstraint(robot, knees[0], robot, knees[1], p.JOINT_POINT2POINT, *axis_and_toes)
    return int(robot)


def minitaur(p: Any) -> float:
    """Seconds for each step of a standing Minitaur."""
    on_a_plane(p)
    standing_minitaur(p)
    step = settled_step(p)
    p.disconnect()
    return step


def work(module: str) -> None:
    engine = sys.modules["pybullet"] = importlib.import_module(module)
    step, height, stands = quadruped(engine)
    times = {"quadruped": step, "minitaur": minitaur(engine), "panda": pick_and_place()}
    result = {**times, "height": height, "stands": stands}
    print("\nresult", json.dumps(result), flush=True)


def measure(module: str) -> dict[str, float]:
    command = [sys.executable, __file__, "--worker", module]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{module} failed:\n{done.stderr}")
    result: dict[str, float] = json.loads(done.stdout.split("\nresult ")[1].splitlines()[0])
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="turns that each engine takes")
    parser.add_argument("--worker", choices=ENGINES.values(), help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.worker:
        work(options.worker)
        return
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    rounds = [{name: measure(m) for name, m in ENGINES.items()} for _ in range(options.rounds)]
    print(f"CPU time in microseconds, median of {options.rounds} rounds")
    print(f"{'':32}{'PyBullet':>10}{'Instep':>10}{'ratio':>8}  range")
    cases = {
        "panda": "PandaPickAndPlace-v3 env.step",
        "quadruped": "A1 standing, stepSimulation",
        "minitaur": "Minitaur standing, the same",
    }
    for key, title in cases.items():
        theirs, ours = (1e6 * statistics.median(r[name][key] for r in rounds) for name in ENGINES)
        ratios = [r["Instep"][key] / r["PyBullet"][key] for r in rounds]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"{title:32}{theirs:10.1f}{ours:10.1f}{statistics.median(ratios):8.2f}  {spread}")
    standing = {name: all(r[name]["stands"] for r in rounds) for name in ENGINES}
    for name, stands in standing.items():
        verdict = "still stands on its four toes" if stands else "does NOT stand"
        print(f"On {name} the quadruped {verdict}, at {rounds[-1][name]['height']:.3f} m")
    if not all(standing.values()):
        sys.exit(1)


if __name__ == "__main__":
    main()
