"""Run with `INSTEP=target/debug/instep python3 examples/cartpole/test_balance.py`."""

import json
import math
import os
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

from balance import ServerError, State, regulator, serve, simulate

PROGRAM = os.environ.get("INSTEP", "instep")
STEPS = 600


class CartPole(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.replay = Path(folder.name, "run.replay")

    def simulate(self, control: Callable[[State], float]) -> list[State]:
        with serve(PROGRAM) as client:
            return simulate(client, control, STEPS, self.replay)

    def test_the_pole_comes_up_from_a_tilt_and_stays_up(self) -> None:
        states = self.simulate(regulator)
        self.assertAlmostEqual(states[0].angle, 0.3, places=6)
        # It never leans further than at the start, nor gets help from the rail's ends.
        self.assertLess(max(abs(state.angle) for state in states[1:]), 0.3)
        self.assertLess(max(abs(state.position) for state in states), 2)
        for state in states[-120:]:
            self.assertLess(abs(state.angle), 0.01)
            self.assertLess(abs(state.position), 0.05)

    def test_without_control_it_falls_within_a_second(self) -> None:
        states = self.simulate(lambda _: 0)
        self.assertGreater(max(state.angle for state in states[:60]), math.pi / 2)

    def test_the_replay_verifies(self) -> None:
        self.simulate(regulator)
        command = [PROGRAM, "verify", "--json", str(self.replay)]
        report = json.loads(subprocess.check_output(command))
        self.assertEqual((report["verdict"], report["steps"]), ("verified", STEPS))

    def test_a_refusal_is_raised_with_its_code(self) -> None:
        with serve(PROGRAM) as client, self.assertRaises(ServerError) as caught:
            client.call("read", joints=["slide"])
        self.assertEqual(caught.exception.code, 202)


if __name__ == "__main__":
    unittest.main()
