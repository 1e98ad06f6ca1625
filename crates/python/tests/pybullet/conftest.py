"""Fixtures that give each test a fresh client of each engine."""

import instep.pybullet
import pytest
from twin import Client, same

import pybullet


@pytest.fixture
def ours():
    with Client(instep.pybullet) as client:
        yield client


@pytest.fixture
def real():
    with Client(pybullet) as client:
        yield client


@pytest.fixture
def both(ours, real):
    """Runs a scenario on each engine and returns (our result, PyBullet's)."""
    return lambda scenario: (scenario(ours), scenario(real))


@pytest.fixture
def agree(both):
    """Runs a scenario on each engine, compares the results and returns ours."""

    def check(scenario, tolerance=1e-6, **options):
        got, expected = both(scenario)
        same(got, expected, tolerance, **options)
        return got

    return check
