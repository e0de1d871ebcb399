from decimal import ROUND_HALF_UP, Decimal

from hypothesis import given
from hypothesis import strategies as st

from pages.text.digits import places_to_tell, working_out, written

SHORT_DECIMALS = st.decimals(-100, 100, places=6)


def read(value, places):
    return Decimal(written(float(value), ".*f", places).replace("−", "-"))


@given(st.decimals(-100, 100, places=4), st.integers(0, 3))
def test_rounding_is_the_one_taught_at_school(number, places):
    assert read(number, places) == number.quantize(Decimal(10) ** -places, ROUND_HALF_UP)


@given(SHORT_DECIMALS, st.decimals("-0.001", "0.001", places=6))
def test_numbers_look_alike_only_if_they_are(first, gap):
    places = places_to_tell(float(first), float(first + gap), least=2)
    assert (read(first, places) == read(first + gap, places)) == (gap == 0)


@given(st.lists(SHORT_DECIMALS, min_size=2, max_size=5))
def test_a_printed_sum_adds_up(terms):
    worked = working_out(lambda *each: sum(each), *map(float, terms), gives=float(sum(terms)), least=2)
    assert worked["equals"] == "="
    assert sum(read(term, worked["places"]) for term in terms) == read(sum(terms), worked["places"])


def test_thirds_never_add_up_and_say_so():
    assert working_out(lambda *each: sum(each), 1 / 3, 1 / 3, -2 / 3, gives=0, least=3)["equals"] == "≈"
