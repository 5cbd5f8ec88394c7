"""What spoils the view of a thing that is in doubt. It words the remedy, and decides nothing."""

from __future__ import annotations

import numpy as np

from granny_cv.reading import Doubt
from granny_cv.vision.quality import faults_of_view
from granny_cv.vision.scene import Scene
from granny_cv.vision.things import Inspection

_PLAIN_VIEW = 0.75  # the share in view
_LEANING, _NEARLY_ON_EDGE = 35, 60  # degrees
_MIRROR_MATCH, _MIRROR_LEAD = 0.75, 0.15  # similarities


def flaw(picture: Inspection, scene: Scene, at: int, is_new: bool) -> Doubt | None:
    """Of the scene's thing at that index. `is_new` says that it is most likely an untaught picture."""
    thing, tilt = scene.things[at], scene.plane.tilts[at]
    seen, lean = thing.estimate, min(tilt, 180 - tilt)
    if min(seen.visible, seen.legible) < _PLAIN_VIEW and lean < _NEARLY_ON_EDGE:
        apart = np.delete(np.linalg.norm(scene.centres - seen.centre, axis=1), at)
        return Doubt.CROWDED if apart.min(initial=np.inf) < 2 * seen.radius else Doubt.COVERED
    if lean > _LEANING and seen.half_apple > 0.5:
        return Doubt.LEANING
    flipped = scene.gallery.taught.similarity(picture.mirrored([thing])[0][None]).max(initial=0)
    if flipped > max(_MIRROR_MATCH, scene.similarity[at].max() + _MIRROR_LEAD):
        return Doubt.MIRRORED
    faults = faults_of_view(picture.image, seen)
    return faults[0] if faults and (not is_new or Doubt.BLUR in faults) else None
