"""The known mistakes that give a student's numbers: one alone, or failing that a few together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .. import mistakes
from . import afterwards, rates
from .comparison import Comparison
from .loop import RIGHT, Loop

FORMS = [(name, loop) for name, loops in mistakes.IN_THE_LOOP.items() for loop in loops]
# Code that reads one step off has to make up something at the edge, and people make up all sorts.
SHIFTS = [(name, loop) for name, loop in FORMS if "one_step" in name or "off_by_one" in name or "out_of" in name]
FEWEST_FOR_TWO_RATES = 5  # rows; with more freedom, more rows are needed to rule out luck
FEWEST_FOR_SEVERAL = 6
MOST_TOGETHER = 3
BEAM = 3


@dataclass(frozen=True)
class Explanation:
    mistake: str  # one of mistakes.KNOWN
    gamma: float  # the values with which it gives their numbers
    lam: float


def _named(numbers: Comparison, names: list[str]) -> list[Explanation]:
    return [Explanation(name, numbers.bench.gamma, numbers.bench.lam) for name in dict.fromkeys(names)]


def in_the_loop(numbers: Comparison) -> list[Explanation]:
    """The single mistakes that have no number to fit, and so cannot fit by luck."""
    return _named(numbers, [name for name, loop in FORMS if numbers.fits(loop)])


def alone(numbers: Comparison) -> list[Explanation]:
    """Every mistake that gives their numbers by itself."""
    found = in_the_loop(numbers)
    # Some λ always gives a wrong decay, but nobody chose one such as 0.9596.
    other_rates = _other_rates(numbers, "wrong_gamma") + _other_rates(numbers, "wrong_lambda")
    found += [each for each in other_rates if not found or each.lam in (numbers.bench.lam, round(each.lam, 2))]
    found += _named(numbers, [name for name in afterwards.that_fit(numbers) if not (found and name == "rescaled")])
    if not found and numbers.judged.sum() >= FEWEST_FOR_TWO_RATES:
        found = _other_rates(numbers, "wrong_both")
    edges = numbers.bench.columns["first"] | numbers.bench.columns["last"]
    if not found and (numbers.wrong_rows & ~edges).any() and (~edges).sum() >= 3:
        found = _named(numbers, [name for name, loop in SHIFTS if numbers.fits(loop, spared=edges)])
    return found


def beyond_luck(numbers: Comparison) -> bool:
    """Whether a mistake fits too exactly for rounding to have done it."""
    if (np.abs(numbers.theirs - numbers.right) <= 5 * numbers.slack.right).all():  # they are written as briefly
        return False
    fitted = mistakes.RATES[:2] if numbers.judged.sum() >= FEWEST_FOR_SEVERAL else ()
    return bool(in_the_loop(numbers) or any(_other_rates(numbers, name) for name in fitted))


def _other_rates(numbers: Comparison, name: str) -> list[Explanation]:
    for other in _with_fitted_rates(numbers, name, numbers.judged):
        if (np.abs(other.theirs - other.right) <= np.maximum(other.slack.right, other.slack.wrong)).all():
            return _named(other, [name])
    return []


def _with_fitted_rates(numbers: Comparison, name: str, rows: np.ndarray) -> Iterator[Comparison]:
    """The shortest γ and λ first, of those with which these rows obey the recursion."""
    steps, carried = numbers.bench.steps, np.roll(numbers.theirs, -1) * numbers.bench.steps.goes_on
    for gamma, lam in rates.candidates(numbers, name, rows):
        error = steps.deltas(gamma=gamma) + gamma * lam * carried - numbers.theirs
        if (np.abs(error) <= numbers.slack.row)[rows].all():
            yield numbers.with_rates(gamma, lam)


def together(numbers: Comparison) -> list[Explanation]:
    """Mistakes that give their numbers between them. Other rates or a scale show on the rows far from any end."""
    if numbers.judged.sum() < FEWEST_FOR_SEVERAL:
        return []
    if names := _combined(numbers):
        return _named(numbers, names)
    if numbers.ordinary.sum() < 4 or not (numbers.wrong_rows & numbers.ordinary).any():
        return []

    for name, other in _without_an_error_at_every_row(numbers):
        if names := [each.mistake for each in in_the_loop(other)[:1]] or _combined(other):
            return _named(other, [*names, name])
    return []


def _without_an_error_at_every_row(numbers: Comparison) -> Iterator[tuple[str, Comparison]]:
    for name in mistakes.RATES:
        if other := next(_with_fitted_rates(numbers, name, numbers.ordinary), None):
            yield name, other
    if afterwards.looks_normalised(numbers.theirs):
        scale, shift = afterwards.scale_and_shift(numbers, numbers.ordinary)
        if scale > 1e-9:
            yield "normalised", numbers.unscaled(scale, shift)


def _combined(numbers: Comparison) -> list[str]:
    """Adds one mistake at a time, each of which must mend some rows, and follows the few that mend the most."""
    rows, columns = numbers.sample
    best: list[tuple[int, list[str], Loop]] = [(int(numbers.wrong_rows[rows].sum()), [], RIGHT)]
    for _ in range(MOST_TOGETHER):
        better = [
            (left, [*names, name], loop)
            for wrong, names, so_far in best
            for name, form in FORMS
            if name not in names and (loop := so_far.combined_with(form))
            if (left := int(np.count_nonzero(numbers.misfits(loop, rows, columns)))) < wrong
        ]
        better.sort(key=lambda each: (each[0], len(each[2].changes)))
        for left, names, loop in better:
            if not left and numbers.fits(loop):
                return sorted(names, key=mistakes.KNOWN.index)
        best = list({each[2]: each for each in better}.values())[:BEAM]
    return []


def hidden(numbers: Comparison) -> list[str]:
    """The mistakes whose commonest form would give the right numbers on this rollout."""
    bench, right = numbers.bench, numbers.right
    as_if_right = replace(numbers, theirs=right)

    def gives_right(results: np.ndarray) -> bool:
        return bool((np.abs(results - right) <= numbers.slack.right)[numbers.judged].all())

    names = [
        name
        for name, (loop, *_) in mistakes.IN_THE_LOOP.items()
        if loop.applies_to(bench.steps)
        if not as_if_right.misfits(loop, *as_if_right.sample).any() and gives_right(bench.run(loop, right))
    ]
    if gives_right(np.trunc(right)):
        names.append("integer_array")
    if gives_right(as_if_right.with_rates(mistakes.other_than(bench.gamma), bench.lam).right):
        names.append("wrong_gamma")
    if gives_right(as_if_right.with_rates(bench.gamma, mistakes.other_than(bench.lam)).right):
        names.append("wrong_lambda")
    return names
