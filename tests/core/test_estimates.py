import numpy as np
import pytest
from pytest import approx

from core.common import estimates


@pytest.mark.parametrize(("freedom", "tabled"), [(1, 12.7062), (4, 2.7764), (19, 2.0930), (999, 1.9623), (10**6, 1.96)])
def test_t_matches_the_tables(freedom, tabled):
    assert estimates.t_critical(freedom) == approx(tabled, abs=1e-4)


def test_a_worked_mean():
    estimate = estimates.mean(np.array([1.0, 2, 3, 4, 5]))
    assert (estimate.value, estimate.margin) == approx((3, 2.7764 * 0.5**0.5), abs=1e-4)
    assert [estimate.side_of(truth) for truth in (0, 3, 6)] == [1, 0, -1]


def test_the_median_of_twenty_lies_between_the_6th_and_the_15th():
    estimate = estimates.median(np.arange(20.0, 0, -1))
    assert (estimate.value, estimate.low, estimate.high) == (10.5, 6, 15)


def test_wilsons_interval():
    assert (estimates.share(5, 10).low, estimates.share(0, 10).high) == approx((0.2366, 0.2775), abs=1e-4)
