import numpy as np

from scripts.synth import tracing

ACROSS = np.linspace(-5, 5, 200, dtype=np.float32)


def shade_under_a_square(height):
    """Along the table's x axis, under a wide lamp straight above a slab that is two radii across."""
    corners = [(x, y, z) for z in (height + 0.6, height) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    slab = tracing.relief(np.array(corners, float), np.array([(0, 1, 2), (0, 2, 3), (6, 5, 4), (7, 6, 4)]))
    table = np.zeros((8, len(ACROSS), 6), np.float32)
    table[..., 0], table[..., 5] = ACROSS, 1
    lamp, black = np.array([[0.0, 0, 1, 1, 1, 1]]), np.zeros(3)
    shown = np.full(table.shape[:2], -1, np.int16)
    return tracing.shadowing(shown, table, slab, np.zeros((4, 3)), lamp, np.array([0.4]), black, black)[
        4, :, 0
    ]


def test_a_shadow_softens_with_the_height_of_what_casts_it():
    low, high = shade_under_a_square(0.05), shade_under_a_square(2)
    for shade in (low, high):
        assert shade[100] < 0.3 and shade[0] > 0.99
    half_lit = [np.count_nonzero((shade > 0.2) & (shade < 0.9)) for shade in (low, high)]
    assert half_lit[1] > 2 * half_lit[0]
