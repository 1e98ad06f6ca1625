"""Balances a cart-pole by effort control, through `instep serve --stdio`.

python3 examples/cartpole/balance.py --instep target/release/instep
target/release/instep verify cartpole.replay
"""

import argparse
import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

SCENE = Path(__file__).resolve().with_name("cartpole.toml")
MAX_EFFORT = 20.0  # N


class ServerError(Exception):
    """A refused request. `code` is the same in every release."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(f"{message} (code {code})")
        self.code = code


class Client:
    """JSON-RPC 2.0 on a pair of streams, one message a line."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests = requests
        self._replies = replies
        self._count = 0

    def call(self, method: str, **params: object) -> Any:
        self._count += 1
        call = {"jsonrpc": "2.0", "id": self._count, "method": method, "params": params}
        self._requests.write(json.dumps(call).encode() + b"\n")
        self._requests.flush()
        line = self._replies.readline()
        if not line:
            raise EOFError("the server has ended")
        reply = json.loads(line)
        if "error" in reply:
            raise ServerError(reply["error"]["code"], reply["error"]["message"])
        return reply["result"]


@contextmanager
def serve(program: str) -> Iterator[Client]:
    """Starts a server, which ends when its input is closed."""
    pipe = subprocess.PIPE
    with subprocess.Popen([program, "serve", "--stdio"], stdin=pipe, stdout=pipe) as it:
        assert it.stdin and it.stdout
        yield Client(it.stdin, it.stdout)


class State(NamedTuple):
    position: float  # of the cart, in m
    speed: float  # in m/s
    angle: float  # of the pole from upright, in rad
    spin: float  # in rad/s

    @classmethod
    def of(cls, reading: Any) -> "State":
        cart, pole = reading["joints"]
        return cls(cart["position"], cart["speed"], pole["position"], pole["speed"])


def regulator(state: State) -> float:
    """Linear state feedback: the force on the cart, in newtons."""
    return 3.2 * state.position + 4.7 * state.speed + 45 * state.angle + 11 * state.spin


def simulate(
    client: Client, control: Callable[[State], float], steps: int, replay: Path
) -> list[State]:
    """Runs a controller in the loop and records it. Returns every state."""
    observe = {"joints": ["slide", "hinge"]}
    client.call("load", path=str(SCENE))
    client.call("start_recording", path=str(replay))
    states = [State.of(client.call("read", **observe))]
    for _ in range(steps):
        motor = {"effort": control(states[-1]), "max_force": MAX_EFFORT}
        act = [{"joint": "slide", "motor": motor}]
        states.append(State.of(client.call("step", change=act, read=observe)))
    client.call("stop_recording")
    return states


def main() -> None:
    parser = argparse.ArgumentParser(description="Balance a cart-pole, and record it.")
    parser.add_argument("--instep", default="instep", help="the program to start")
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--out", type=Path, default=Path("cartpole.replay"))
    arguments = parser.parse_args()
    with serve(arguments.instep) as client:
        states = simulate(client, regulator, arguments.steps, arguments.out)
    for step in range(0, len(states), 60):
        position, _, angle, _ = states[step]
        print(f"step {step:4}  cart {position:+.3f} m  pole {angle:+.3f} rad")
    print(f"recorded {arguments.out}")


if __name__ == "__main__":
    main()
