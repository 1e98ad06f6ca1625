"""panda-gym, unchanged, in a process for each engine."""

import json
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import panda_runs
import pytest
from panda_runs import EPISODES, POLICIES, TASKS
from twin import near, python

NAMES = [f"Panda{task}{control}-v3" for task in TASKS for control in ("", "Joints")]
every_task = pytest.mark.parametrize("name", NAMES)


@pytest.fixture(scope="module")
def reports():
    def run(module):
        printed = python(panda_runs.__file__, module)
        return json.loads(printed.split("\nreport ")[1].splitlines()[0])

    with ThreadPoolExecutor() as pool:
        return list(pool.map(run, ["instep.pybullet", "pybullet"]))


def test_every_registered_environment_is_made(reports):
    dense = [name.replace("-v3", "Dense-v3") for name in NAMES]
    assert sorted(reports[0]["made"]) == sorted(NAMES + dense)


@every_task
def test_an_episode_starts_as_on_pybullet(reports, name):
    got, expected = (r["runs"][name]["start"] for r in reports)
    assert got.keys() == expected.keys()
    for key in expected:
        # Flip draws its goal from SciPy's unseeded generator.
        if not ("Flip" in name and key == "desired_goal"):
            near(got[key], expected[key], 1e-6)


@every_task
def test_the_hand_follows_the_same_path(reports, name):
    got, expected = (np.array(r["runs"][name]["first"]) for r in reports)
    assert got.shape == expected.shape
    assert np.isfinite(got).all()
    # An action asks for up to 5 cm an axis, and the motors close 1 - 0.9^20 of that. Substeps
    # change the share by under 4% (see the tests of motors), and so may the residual of IK.
    # The errors of the eight actions add up, because each starts where the last ended.
    near(got[:, :3], expected[:, :3], 8 * 0.05 * 0.08)


@every_task
def test_an_episode_repeats_exactly_under_a_seed(reports, name):
    run = reports[0]["runs"][name]
    assert run["again"] == run["first"]


@every_task
def test_a_restored_state_continues_exactly(reports, name):
    run = reports[0]["runs"][name]
    assert run["restored"] == run["onward"]


@every_task
def test_the_scene_renders(reports, name):
    shape, kind, colours = reports[0]["runs"][name]["image"]
    assert (shape, kind) == ([32, 48, 3], "uint8")
    assert colours >= 4  # The floor, the table, and lit and shaded parts of the arm.


@pytest.mark.parametrize("task", POLICIES)
def test_a_scripted_policy_succeeds_about_as_often(reports, task):
    got, expected = (r["solved"][task] for r in reports)
    assert expected >= 0.8 * EPISODES, "the policy is too weak to tell the engines apart"
    # If both succeed at one rate r, the counts differ with a variance of at most 2 n r (1 - r).
    # We take r from PyBullet alone, by Laplace's rule, and allow three standard deviations.
    rate = (expected + 1) / (EPISODES + 2)
    assert got >= expected - 3 * math.sqrt(2 * EPISODES * rate * (1 - rate))
