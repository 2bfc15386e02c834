import numpy as np

from copydesk.features.tables import table

RANDOM = np.random.default_rng(0)
KEYS, OTHERS = RANDOM.integers(0, 2**64, (2, 20_000), np.uint64)
LEVELS = RANDOM.integers(1, 16, len(KEYS))


def test_keys_find_their_level_and_others_find_none():
    built = table.build(KEYS, LEVELS, LEVELS, 10**6)
    assert (table.look_up(built, KEYS) == LEVELS).mean() > 0.99
    assert (table.look_up(built, OTHERS) != 0).mean() < 0.002


def test_a_small_table_keeps_the_keys_of_highest_priority():
    found = table.look_up(table.build(KEYS, LEVELS, LEVELS, 8000), KEYS) == LEVELS
    assert found[LEVELS == 15].mean() > 0.95
    assert found[LEVELS == 1].mean() < 0.01
