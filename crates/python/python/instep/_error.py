"""The exception that every refusal raises."""

from enum import IntEnum


class Code(IntEnum):
    """What kind of refusal an `Error` is. The numbers are the same in every release and language.

    The hundreds are arguments, the two hundreds ids, the three hundreds the rules of a world, the
    four hundreds files and bytes, and the five hundreds recording and comparing.
    """

    OTHER = 1

    NOT_FINITE = 100
    OUT_OF_RANGE = 101
    NO_DIRECTION = 102
    REVERSED = 103
    INVALID_SHAPE = 104
    INVALID_QUERY = 105
    OTHER_SCALAR = 106
    WRONG_LENGTH = 107

    NO_BODY = 200
    NO_COLLIDER = 201
    NO_JOINT = 202
    NOT_CHARACTER = 203
    INDEX_TAKEN = 204
    INDEX_TOO_LARGE = 205
    NO_PART = 206
    NO_MATERIAL = 207
    NO_WATER = 208
    NOT_VEHICLE = 209
    NO_WHEEL = 210
    NOT_SOFT = 211
    NO_PARTICLE = 212

    FULL = 300
    NO_MASS = 301
    WRONG_BODY_KIND = 302
    SAME_BODY = 303
    OWN_LEADER = 304
    WRONG_JOINT_KIND = 305
    WRONG_SHAPE_KIND = 306
    NO_ROOM = 307
    ALREADY_VEHICLE = 308
    LONE_ANTI_ROLL_BAR = 309
    NOT_RIGID = 310
    OPEN_MESH = 311

    IO = 400
    IMPORT = 401
    WRONG_FILE_KIND = 402
    UNKNOWN_FORMAT = 403
    DAMAGED = 404
    MISSING_GEOMETRY = 405
    TOO_LARGE = 406

    ALREADY_RECORDING = 500
    NOT_RECORDING = 501
    UNPLAYABLE = 502
    NO_COMMON_STEP = 503
    MIXED_VERSIONS = 504


class Error(ValueError):
    """A refused call, which has changed nothing. Its `code` is for programs."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message, code)

    @property
    def message(self) -> str:
        """The cause, for people."""
        return str(self.args[0])

    @property
    def code(self) -> Code:
        """The kind of refusal."""
        return Code(self.args[1])

    def __str__(self) -> str:
        return f"{self.message} [{self.code.name}, code {self.code.value}]"
