"""Runs a program with Instep in place of PyBullet."""

import argparse
import runpy
import sys
from pathlib import Path

from . import install


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m instep.pybullet", description=__doc__)
    parser.add_argument("-m", dest="is_module", action="store_true", help="it names a module")
    parser.add_argument("program", help="the path of a script")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for the program")
    options = parser.parse_args()
    if not (options.is_module or Path(options.program).exists()):
        parser.error(f"there is no file {options.program}")

    install()
    sys.argv = [options.program, *options.arguments]
    if options.is_module:
        runpy.run_module(options.program, run_name="__main__", alter_sys=True)
    else:
        sys.path[0] = str(Path(options.program).resolve().parent)
        runpy.run_path(options.program, run_name="__main__")


if __name__ == "__main__":
    main()
