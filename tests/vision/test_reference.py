"""After a deliberate change, run `python -m scripts.make_reference` and review the difference."""

import re

import pytest

from scripts.make_reference import REFERENCE, readings


def parsed(line):
    return [float(word) if re.fullmatch(r"-?\d+\.\d", word) else word for word in line.split()]


def test_the_fixtures_read_as_the_reference_says():
    for line, expected in zip(readings(), REFERENCE.read_text().splitlines(), strict=True):
        assert parsed(line) == pytest.approx(parsed(expected), abs=0.35)  # other processors round otherwise
