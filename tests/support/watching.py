"""A watcher that is shown photos as video, and what cameras and hands do to them."""

import itertools

import cv2

from granny_cv.game.verdict import judge
from granny_cv.watcher import Watcher

FPS = 10


class Table:
    def __init__(self, reader):
        self.watcher, self.frames, self.settled = Watcher(reader), 0, []

    @property
    def has_roll(self):
        return self.watcher.tracker.table in ("in-place", "covered")

    def show(self, *images, seconds=1.0):
        """What is said while these pictures go round."""
        said = []
        for image in itertools.islice(itertools.cycle(images), round(seconds * FPS)):
            self.frames += 1
            if settled := self.watcher.feed(image, self.frames / FPS):
                verdict = judge(settled.reading)
                said.append((settled.kind, verdict.score.total if verdict.score else verdict.status))
                self.settled.append(settled)
        return said


def moved(image, right=0, down=0, turn=0, zoom=1):
    move = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), turn, zoom)
    move[:, 2] += right, down
    return cv2.warpAffine(image, move, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def with_hand(image, x, y):
    """In a blue glove: a hand is known by its movement and size, not by its skin."""
    return cv2.ellipse(image.copy(), (round(x), round(y)), (130, 95), 0, 0, 360, (170, 90, 40), -1)
