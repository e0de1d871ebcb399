import numpy as np
import pytest

from core.common.estimates import Estimate
from pages.work.results import Results, size_of


def test_a_view_counts_as_all_that_it_keeps_alive_and_only_once():
    table = np.zeros((100, 10))
    assert size_of((Estimate(table[0], table[1], np.zeros(5)), "words")) == 8000 + 40


def test_the_least_recently_used_gives_way_and_what_is_shared_cannot_be_changed():
    results = Results(2_500_000)
    for key in "ab":
        results.keep(key, np.zeros(125_000))
    results.get("a")
    results.keep("c", np.zeros(125_000))
    assert [results.get(key) is not None for key in "abc"] == [True, False, True]
    with pytest.raises(ValueError, match="read-only"):
        results.get("a")[0] = 1
