"""Where each figure sits in the networks' outputs. Training and reading share these."""

from enum import IntEnum


class Map(IntEnum):
    """The detector's channels."""

    CENTRE = 0  # logit: a small round thing has its centre in this cell
    RIGHT = 1  # from the cell's middle to that centre, in cells
    DOWN = 2
    LOG_RADIUS = 3  # in cells
    HALF_APPLE = 4  # logit: that thing is a half apple


class Shape(IntEnum):
    """The encoder's shape classes. The three after NOTHING are a half apple, by the side that is up."""

    NOTHING = 0
    FLAT = 1
    DOME = 2
    EDGE = 3
    DISC = 4  # a token, coin, counter or cap
    DISC_ON_EDGE = 5
    BALL = 6  # fruit, a sweet or a nut


HALF_APPLE = slice(Shape.FLAT, Shape.EDGE + 1)
BUILDS = (Shape.NOTHING, Shape.FLAT, Shape.DISC, Shape.BALL)  # each begins the classes of one kind of thing

# The encoder's vector. Places and lengths are in units of the radius that the crop was cut with.
SHAPE_LOGITS = slice(0, 7)
CENTRE = slice(7, 9)
FACE_CENTRE = slice(9, 11)
FACE_ELLIPSE = slice(11, 14)  # xx, yy and xy of a symmetric matrix, less the unit matrix
LOG_RADIUS = 14
AXIS = slice(15, 18)  # out of the flat side: right, down and away, along the ray to the piece
UP = slice(18, 21)  # out of the table, likewise
VISIBLE = 21  # logit of the share of the piece in view
LEGIBLE = 22  # logit of the share of its face in view
APPEARANCE = slice(23, 55)  # an embedding of the thing as a whole, whatever the view and the light
ENCODER_LENGTH = 55

# The face network's vector.
EMBEDDING = slice(0, 96)  # of the picture, at this turn
PLAIN = 96  # logit: it is a plain half
RELIABILITY = 97  # the similarity to expect between this embedding and another of the same face
FACE_LENGTH = 98
