"""What the networks said of some things, as arrays with a row for each."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from granny_cv.vision.colour import GLINT, INK
from granny_cv.vision.encoder import circles_of
from granny_cv.vision.faces import Face
from granny_cv.vision.outputs import HALF_APPLE

Named = dict[str, np.ndarray]


class Columns:
    def __init__(self, faces: Sequence[Face]) -> None:
        seen = [one.candidate for one in faces]
        self.shape = np.array([one.shape for one in seen])
        self.appearance = np.array([one.appearance for one in seen])
        self.colour = np.array([one.colour for one in faces])
        self.masked_colour = np.array([one.colour for one in seen])
        self.circles = circles_of(seen)
        self.centres, self.radius = self.circles[:, :2], self.circles[:, 2]
        of_view = np.array([(one.visible, one.legible, *one.extent) for one in seen])
        self.visible, self.legible, self.area, self.roundness = of_view.T
        of_face = np.array([(one.plain, one.reliability, one.burnt) for one in faces])
        self.plain, self.reliability, self.burnt = of_face.T
        of_detection = np.array([(one.detection.score, one.detection.half_apple) for one in seen])
        self.score, self.half_apple = of_detection.T
        # The two networks' log odds of a half apple. The detector sees more of the table round it.
        self.solidity = _log_odds(self.shape[:, HALF_APPLE].sum(1))
        self.by_detector = _log_odds(self.half_apple)
        self.contrast = np.abs(self.colour[:, [INK, GLINT]]).max((1, 2))


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return np.asarray(np.log((chances + 1e-3) / (1 + 1e-3 - chances)))
