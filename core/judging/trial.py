"""A student's own GAE function, tried on rollouts that reveal every known mistake."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from ..common.checks import InputError
from ..precision import Slack
from . import advice, entry, search
from .calling import Function, NoResult, Style, call, styles
from .cases import CASES, REVEALING, Case
from .comparison import Comparison
from .loop import Bench
from .search import Explanation

TOLERANCE = 2e-5  # relative: ample for float32


@dataclass(frozen=True, repr=False)
class FunctionCheck:
    matches: bool
    explanations: tuple[Explanation, ...]
    report: str = field(compare=False)  # as it was printed
    together: bool = False  # whether all the explanations are at work, and not just one of them

    def __bool__(self) -> bool:
        return self.matches

    def __str__(self) -> str:
        return self.report

    def __repr__(self) -> str:
        """One line, which pytest shows whole and a notebook puts under the printed report."""
        names = (" and " if self.together else " or ").join(each.mistake for each in self.explanations)
        return f"<GAE {'matches' if self.matches else 'does not match'}{names and ': '}{names}>"


def check_function(gae: Function) -> FunctionCheck:
    """Try `gae(rewards, values, next_values, terminated, truncated, gamma, lam)`, and print what was found.

    Each array has one entry per step, and the flags describe the transition out of it. The function may be written
    for NumPy arrays, torch tensors or lists.
    """
    if not callable(gae):
        raise InputError("gae", "must be the function itself, and not its result")

    passed = {}
    for style in styles():
        passed[style] = _progress(gae, style)
        if passed[style][0] == len(CASES):
            result = FunctionCheck(True, (), advice.all_right(len(CASES), style, _cuts_to_integers(gae, style)))
            break
    else:
        style = max(passed, key=passed.__getitem__)
        result = _failure(gae, CASES[passed[style][0]], style)
    print(result.report)
    return result


def _compare(gae: Function, case: Case, style: Style) -> Comparison:
    theirs, right = call(gae, case, style), case.steps.right_advantages(gamma=case.gamma, lam=case.lam)
    slack = np.full(len(right), TOLERANCE * (10 + np.abs(right).max()))
    return Comparison(Bench(case.steps, case.gamma, case.lam), theirs, right, Slack(slack, slack, 2 * slack))


def _progress(gae: Function, style: Style) -> tuple[int, bool]:
    """How many cases it passes before the first that it does not, and whether it gave numbers there."""
    for passed, case in enumerate(CASES):
        try:
            if _compare(gae, case, style).differs.any():
                return passed, True
        except NoResult:
            return passed, False
    return len(CASES), True


def _cuts_to_integers(gae: Function, style: Style) -> bool:
    """`zeros_like(rewards)` is right for as long as the rewards are floats, so this is a warning and no failure."""
    with suppress(NoResult):
        return bool(_compare(gae, CASES[0], replace(style, rewards=int)).differs.any())
    return False


def _failure(gae: Function, case: Case, style: Style) -> FunctionCheck:
    try:
        numbers = _compare(gae, case, style)
    except NoResult as error:
        return FunctionCheck(False, (), advice.no_result(case, style, str(error)))

    # Several mistakes give the same numbers on a small case, so the mistake is named on a large one.
    telling = numbers
    with suppress(NoResult):
        large = (_compare(gae, each, style) for each in CASES if each.steps is REVEALING.steps)
        telling = next((each for each in large if each.differs.any()), numbers)
    alone = search.alone(telling)
    found = alone or search.together(telling)
    together = not alone and len(found) > 1
    report = advice.wrong_numbers(case, numbers, found, together, entry.of_the_error(telling))
    return FunctionCheck(False, tuple(found), report, together)
