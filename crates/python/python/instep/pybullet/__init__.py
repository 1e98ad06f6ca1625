"""PyBullet's functions on Instep, so that a program written for it runs unchanged and repeats exactly.

Import it as `pybullet`, or run a program with `python -m instep.pybullet script.py`.
"""

import sys
from collections.abc import Callable
from typing import Any, NoReturn

from instep import _native

from ._constants import *
from ._cosmetic import *

_functions = vars(_native)["_pybullet"]
globals().update({name: getattr(_functions, name) for name in _functions.__all__})
error: type[Exception]

_LACKING = (
    "addUserData",
    "executePluginCommand",
    "getNumUserData",
    "getTetraMeshData",
    "getUserData",
    "getUserDataId",
    "getUserDataInfo",
    "loadBullet",
    "removeUserData",
    "renderImage",
    "resetMeshData",
    "saveBullet",
    "saveWorld",
    "setInternalSimFlags",
    "setJointMotorControl",
    "unsupportedChangeScaling",
    "vhacd",
)


def install() -> None:
    """Makes `import pybullet` give this module, from now on in this process."""
    sys.modules["pybullet"] = sys.modules[__name__]


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in _LACKING:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def refuse(*arguments: object, **keywords: object) -> NoReturn:
        raise _functions.error(f"Instep does not support `{name}`")

    return refuse
