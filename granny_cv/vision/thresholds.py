"""The figures that turn the networks' outputs into decisions. They are in each model folder's manifest."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """A similarity is the cosine between two faces' embeddings, at their best turn.

    Training fits `sure_roll` and `sure_edge` to its classifier. The rest are policy, and stand here.
    """

    sure_roll: float = 0.95  # the chance that a reading needs to be given as a total
    sure_edge: float = 0.18  # the chance at which it calls for a reroll
    sure_at_a_glance: float = 0.985  # the chance that each piece needs to spare the second look
    sure_piece: float = 0.75  # the chance, before the pieces are counted, that a thing needs of being one
    most_lookalikes: float = 1.5  # the pieces to be expected among the things that a roll leaves out
    sure_name: float = 0.95  # the chance that a name needs in a set with no inventory
    too_few: float = 0.1  # the prior odds that a piece is missing or hidden
    too_many: float = 0.004  # the prior odds of each piece beyond the set's count
    most_tilt: float = 60  # degrees; a face that leans more may be on edge
    least_roundness: float = 0.24  # a plain half's short axis over its long one, unless it matches closely
    least_legible: float = 0.62  # the share of a face that must be in view
    least_visible: float = 0.45  # the share of a dome that must be in view
    least_similarity: float = 0.55  # no face is named on less, whatever the inventory says
    least_dome_similarity: float = 0.3  # lower, since a dome shows little but the light on it
    same_face: float = 0.5  # the similarity that speaks neither for a match nor against it
    close_match: float = 0.85  # the similarity from which a sample outweighs the classifier
    stand_in_match: float = 0.6  # the same for a set of stand-ins, whose shapes say little
