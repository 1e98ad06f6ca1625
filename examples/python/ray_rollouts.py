"""Spreads rollouts of one world over Ray, and then the verifying of their replays.

python examples/python/ray_rollouts.py tests/scenes/quadruped.toml replays

It starts its own Ray on loopback. On a cluster, call `ray.init` yourself, and then `roll_out` and
`verify`: the workers need only the package `instep`, and no file.
"""

import argparse
import copy
import os
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import instep
import numpy as np


def rollout(start: instep.World, seed: int, steps: int) -> tuple[int, bytes]:
    """Nudges a copy of a world at random, and returns its last hash and its replay."""
    world, random = copy.copy(start), np.random.default_rng(seed)
    world.start_recording()
    for body in world.body_ids():
        world.add_velocity(body, random.uniform(-0.1, 0.1, 3))
    world.step(steps)
    return world.hash(), world.finish_recording()


def verdict(replay: bytes) -> instep.Verdict | instep.Error:
    """What comes of simulating a replay again, or why it cannot be read."""
    try:
        return instep.Replay(replay).verify()
    except instep.Error as error:
        return error


def roll_out(world: instep.World, count: int, steps: int, folder: Path) -> list[int]:
    """Writes a replay for each seed, and returns the hashes. Ray pickles the world once."""
    import ray

    start, task = ray.put(world), ray.remote(rollout)
    results = ray.get([task.remote(start, seed, steps) for seed in range(count)])
    folder.mkdir(parents=True, exist_ok=True)
    for seed, (_, replay) in enumerate(results):
        (folder / f"{seed}.replay").write_bytes(replay)
    return [last_hash for last_hash, _ in results]


def verify(folder: Path) -> dict[str, instep.Verdict | instep.Error]:
    """The verdict on each replay in a folder."""
    import ray

    paths, task = sorted(folder.glob("*.replay")), ray.remote(verdict)
    verdicts = ray.get([task.remote(path.read_bytes()) for path in paths])
    return {path.name: found for path, found in zip(paths, verdicts, strict=True)}


@contextmanager
def local_ray(workers: int) -> Iterator[None]:
    """A Ray that stays on this machine. Ray reads its settings when it is first imported."""
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ):
        # Without this file, Ray asks the metadata services of three clouds which one it is on, even
        # with its usage reports off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.update(
            PYTHONUSERBASE=site.getuserbase(),
            HOME=home,
            USERPROFILE=home,
            RAY_USAGE_STATS_ENABLED="0",
            # On every system, this binds Ray to loopback.
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        )
        import ray

        ray.init(address="local", num_cpus=workers, include_dashboard=False)
        try:
            yield
        finally:
            ray.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description="Records and verifies rollouts of a scene.")
    parser.add_argument("scene", type=Path)
    parser.add_argument("folder", type=Path, help="where the replays go")
    parser.add_argument("--rollouts", type=int, default=8)
    parser.add_argument("--steps", type=int, default=120)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()

    world = instep.World.load(arguments.scene)
    world.step(30)
    with local_ray(arguments.workers):
        hashes = roll_out(world, arguments.rollouts, arguments.steps, arguments.folder)
        verdicts = verify(arguments.folder)
    for seed, last_hash in enumerate(hashes):
        print(f"seed {seed}: {last_hash:016x}")
    for name, found in verdicts.items():
        print(f"{name}: {found}")
    if not all(isinstance(found, instep.Verdict) and found for found in verdicts.values()):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
