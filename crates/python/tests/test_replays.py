"""Recording, verifying and comparing."""

import instep
import numpy as np
import pytest
from instep import Replay
from support import command, floored


def record(kick, scalar="fixed"):
    """A replay in which a ball is kicked after step 10, with the motion and hash of each frame."""
    world = floored(scalar)
    ball = world.add_body(instep.Sphere(0.5), position=(0, 1, 0))
    world.start_recording()
    data, frames = b"", [(world.motions([ball]), world.hash())]
    for step in range(30):
        if step == 10:
            data += world.confirm_recording()
            world.add_velocity(ball, (kick, 0, 0))
        world.step()
        frames.append((world.motions([ball]), world.hash()))
    return data + world.finish_recording(), *zip(*frames, strict=True)


@pytest.mark.parametrize("scalar", ["fixed", "f32"])
def test_a_replay_holds_the_run_and_the_command_accepts_it(scalar, tmp_path):
    data, motions, hashes = record(1, scalar)
    (tmp_path / "run.replay").write_bytes(data)
    assert command("verify", tmp_path / "run.replay")["steps"] == 30
    replay = Replay.load(tmp_path / "run.replay")
    verdict = replay.verify()
    assert verdict and (verdict.steps, replay.scalar) == (30, scalar)
    assert replay.hashes() == dict(enumerate(hashes))
    assert (replay.motions([1]) == motions).all() and np.isnan(replay.motions([7])).all()
    world = replay.world_at(15)
    world.step(15)
    assert world.hash() == hashes[-1]


def test_a_cut_replay_is_not_verified():
    verdict = Replay(record(1)[0][:-40]).verify()
    assert not verdict and verdict.outcome == "cut_short"


def test_diff_finds_the_step_and_the_field():
    first, second = Replay(record(1)[0]), Replay(record(2)[0])
    assert first.diff(first).parting is None
    assert first.diff(second) and not first.diff(first)
    parting = first.diff(second).parting
    assert (parting.step, parting.cause) == (11, "inputs")
    assert ("body 1", "velocity.x") in [(each.object, each.field) for each in parting.fields]
