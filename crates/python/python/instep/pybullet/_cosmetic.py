"""The calls that bear only on PyBullet's window, its logs or its own solver. They change nothing."""

from collections.abc import Callable
from typing import TypeVar

from instep import _native

from ._constants import STATE_LOGGING_PROFILE_TIMINGS, STATE_LOGGING_VIDEO_MP4

__all__ = [
    "addUserDebugLine",
    "addUserDebugParameter",
    "addUserDebugPoints",
    "addUserDebugText",
    "changeTexture",
    "configureDebugVisualizer",
    "getAPIVersion",
    "getDebugVisualizerCamera",
    "getKeyboardEvents",
    "getMouseEvents",
    "getVREvents",
    "isNumpyEnabled",
    "loadPlugin",
    "loadTexture",
    "readUserDebugParameter",
    "removeAllUserDebugItems",
    "removeAllUserParameters",
    "removeUserDebugItem",
    "resetDebugVisualizerCamera",
    "resetVisualShapeData",
    "setDebugObjectColor",
    "setDefaultContactERP",
    "setTimeOut",
    "setVRCameraState",
    "startStateLogging",
    "stopStateLogging",
    "submitProfileTiming",
    "syncBodyInfo",
    "syncUserData",
    "unloadPlugin",
]

_Result = TypeVar("_Result")
_error: type[Exception] = vars(_native)["_pybullet"].error
_sliders: list[float] = []


def _giving(result: _Result) -> Callable[..., _Result]:
    def nothing(*arguments: object, **keywords: object) -> _Result:
        """Does nothing."""
        return result

    return nothing


addUserDebugLine = addUserDebugPoints = addUserDebugText = _giving(-1)
changeTexture = configureDebugVisualizer = resetDebugVisualizerCamera = _giving(None)
removeAllUserDebugItems = removeAllUserParameters = removeUserDebugItem = _giving(None)
resetVisualShapeData = setDebugObjectColor = setVRCameraState = _giving(None)
setDefaultContactERP = setTimeOut = stopStateLogging = submitProfileTiming = _giving(None)
syncBodyInfo = syncUserData = unloadPlugin = _giving(None)
getMouseEvents = getVREvents = _giving(())
loadTexture = _giving(0)
isNumpyEnabled = _giving(1)
getAPIVersion = _giving(202010061)
getDebugVisualizerCamera = _giving(
    (0, 0, *[(0.0,) * 16] * 2, *[(0.0,) * 3] * 4, 0.0, 0.0, 0.0, (0.0,) * 3)
)


def getKeyboardEvents(physicsClientId: int = 0) -> dict[int, int]:
    """No key is ever down."""
    return {}


def addUserDebugParameter(
    paramName: str,
    rangeMin: float = 0,
    rangeMax: float = 1,
    startValue: float = 0,
    physicsClientId: int = 0,
) -> int:
    """Makes a slider that is not shown, and so stays at its start."""
    _sliders.append(float(startValue))
    return len(_sliders) - 1


def readUserDebugParameter(itemUniqueId: int, physicsClientId: int = 0) -> float:
    """The value that a slider started with."""
    if not 0 <= itemUniqueId < len(_sliders):
        raise _error(f"there is no parameter {itemUniqueId}")
    return _sliders[itemUniqueId]


def startStateLogging(loggingType: int, *arguments: object, **keywords: object) -> int:
    """Writes no video and no profile. A program would read a log of any other type, so that is refused."""
    if loggingType not in (STATE_LOGGING_VIDEO_MP4, STATE_LOGGING_PROFILE_TIMINGS):
        raise _error(f"Instep does not support the `loggingType` {loggingType}")
    return 0


def loadPlugin(pluginPath: str, postFix: str = "", physicsClientId: int = 0) -> int:
    """Passes over the renderer, and the PD controller, which is built in. Any other is refused."""
    if not any(name in f"{pluginPath}{postFix}" for name in ("eglRenderer", "pdControl")):
        raise _error(f"Instep does not support the plugin {pluginPath}")
    return 0
