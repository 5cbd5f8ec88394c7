"""Where each figure sits in the networks' outputs. Training and reading share these."""

from enum import IntEnum


class Map(IntEnum):
    """The detector's channels."""

    CENTRE = 0  # logit: a small round thing has its centre in this cell
    RIGHT = 1  # from the cell's middle to that centre, in cells
    DOWN = 2
    LOG_RADIUS = 3  # in cells
    HALF_APPLE = 4  # logit: that thing is a half apple


class Pose(IntEnum):
    NOTHING = 0
    FLAT = 1
    DOME = 2
    EDGE = 3
    DISC = 4  # a token, coin, counter or cap
    BALL = 5


SOLID = [Pose.FLAT, Pose.DOME, Pose.EDGE]  # the ways that a half apple can lie


# The pose vector. Places and lengths are in units of the radius that the crop was cut with.
POSE_LOGITS = slice(0, 6)
CENTRE = slice(6, 8)
FACE_CENTRE = slice(8, 10)
FACE_ELLIPSE = slice(10, 13)  # xx, yy and xy of a symmetric matrix, less the unit matrix
LOG_RADIUS = 13
AXIS = slice(14, 17)  # out of the flat side: right, down and away, along the ray to the piece
UP = slice(17, 20)  # out of the table, likewise
VISIBLE = 20  # logit of the share of the piece in view
LEGIBLE = 21  # logit of the share of its face in view
POSE_LENGTH = 22

# What the pose network keeps of a crop: features for the stance network, then those that things compare.
STANCE_FEATURES, COMPARED_FEATURES = 192, 64
POSE_FEATURES = STANCE_FEATURES + COMPARED_FEATURES
