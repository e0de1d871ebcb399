import math
from dataclasses import astuple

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
    assert all(
        estimates.share(0, trials).low >= 0 and estimates.share(trials, trials).high <= 1 for trials in range(1, 99)
    )


def test_rounding_dust_has_no_sign():
    assert estimates.sign([-2, -1e-9, 0.3 - 0.1 - 0.2, 0, 0.1 + 0.2 - 0.3, 1e-9, 2]).tolist() == [-1, -1, 0, 0, 0, 1, 1]


@pytest.mark.parametrize("size", [6, 8, 9, 17, 100, 1100])
def test_the_medians_interval_is_the_narrowest_that_holds_it_95_times_in_100(size):
    def coverage(left_out):
        return sum(math.comb(size, below) for below in range(left_out + 1, size - left_out)) / 2**size

    estimate = estimates.median(np.arange(size))
    assert estimate.high == size - 1 - estimate.low
    assert coverage(int(estimate.low)) >= 0.95 > coverage(int(estimate.low) + 1)


@pytest.mark.parametrize(("estimator", "fewest"), [(estimates.mean, 2), (estimates.median, 6)])
def test_too_few_samples_give_no_interval(estimator, fewest):
    assert estimator(np.arange(fewest)).margin > 0
    with pytest.raises(ValueError, match=f"samples must number at least {fewest}"):
        estimator(np.arange(fewest - 1))


@pytest.mark.parametrize("estimator", [estimates.mean, estimates.median, estimates.spread])
def test_each_row_of_a_table_gets_its_own_estimate(estimator):
    table = np.sin(np.arange(21.0)).reshape(3, 7)
    separate = astuple(estimates.stack([estimator(row) for row in table]))
    assert np.array(astuple(estimator(table, 1))) == approx(np.array(separate))
    assert np.array(astuple(estimator(table.T))) == approx(np.array(separate))


def test_a_spread_runs_from_the_lowest_to_the_highest_and_can_be_given_a_floor():
    spread = estimates.spread(np.array([1.0, 2, 9]))
    assert astuple(spread) == (4, 1, 9)
    assert astuple(spread.at_least(3)) == (4, 3, 9)


def test_a_growing_mean_takes_ever_more_of_the_first_samples():
    sizes = estimates.growing_sizes(10**7)
    assert sizes[::10] == [10, 100, 1000, 10**4, 10**5, 10**6, 10**7]
    assert estimates.growing_sizes(12) == [10, 11, 12]
    assert estimates.growing_mean(np.arange(9.0), [3, 5]).value.tolist() == [1, 2]
