"""Each mistake's fix, and the report on a student's function. The report is ASCII, which any terminal can print."""

import textwrap

import numpy as np

from ..steps import Layout
from .calling import Style
from .cases import Case
from .comparison import Comparison
from .entry import Entry
from .search import Explanation

DELTA = "delta = rewards[t] + gamma * next_values[t] * (1 - terminated[t]) - values[t]"
SUM = "ended = terminated[t] or truncated[t]\nadvantages[t] = carried = delta + gamma * lam * (1 - ended) * carried"
BOTH = f"{DELTA}\n{SUM}"
LOOP = "carried = 0.0\nfor t in reversed(range(len(rewards))):\n" + textwrap.indent(BOTH, "    ")
NORMALISE = (
    "critic_targets = advantages + values\nweights = (advantages - advantages.mean()) / (advantages.std() + 1e-8)"
)
# Where the flags mark each episode's first step, reading them at t would break right code.
FIRST_STEP_LOOP = """\
carried = 0.0
for t in reversed(range(len(rewards))):
    last = t == len(rewards) - 1
    goes_on = 1.0 - ({last_flag} if last else {flags}[t + 1])
    delta = rewards[t] + gamma * ({last_value} if last else values[t + 1]) * goes_on - values[t]
    advantages[t] = carried = delta + gamma * lam * goes_on * carried"""
FIRST_STEP_NAMES = {
    "sb3": {"flags": "episode_starts", "last_flag": "last_dones", "last_value": "last_values"},
    "cleanrl": {"flags": "dones", "last_flag": "next_done", "last_value": "next_value"},
}

# What the code does, and the lines that put it right.
MISTAKES = {
    "truncation_as_terminal": ("A time limit is taken as terminal. Only `terminated` may drop the next value.", DELTA),
    "reset_value": ("At a time limit it uses values[t + 1], which belongs to the next episode.", DELTA),
    "own_value_at_time_limit": ("At a time limit it uses the step's own value in place of the next state's.", DELTA),
    "last_row_not_bootstrapped": ("After the last row it takes the value to be 0, though the episode goes on.", DELTA),
    "last_row_wrong_value": ("After the last row it uses the value of another state than the one reached.", DELTA),
    "last_row_skipped": ("The loop never reaches the last row, whose advantage stays 0.", LOOP),
    "leaking_sum": ("The sum runs on into the next episode. Both kinds of end must stop it.", SUM),
    "unmasked_delta": ("The TD error keeps the next value where the episode has terminated.", DELTA),
    "time_limit_ignored": ("Only `terminated` is read, so a time limit joins two episodes into one.", BOTH),
    "no_mask": ("The ends of episodes are ignored.", BOTH),
    "flags_swapped": ("`terminated` and `truncated` have changed places.", BOTH),
    "mask_inverted": ("It multiplies by a flag where it should multiply by 1 minus the flag.", BOTH),
    "envs_mixed": ("The sum runs from one environment into another. Run the loop once for each.", LOOP),
    "flag_one_step_ahead": ("It reads the flags at t + 1, but these mark an episode's last step.", BOTH),
    "flag_one_step_behind": ("It reads the flags of the step before.", BOTH),
    "sum_masked_early": ("The sum is cleared a step early, so an episode's last TD error is lost.", SUM),
    "masks_out_of_step": ("One of the two masks is read from a neighbouring step.", BOTH),
    "rewards_off_by_one": ("It reads the reward of a neighbouring step.", DELTA),
    "values_off_by_one": ("It reads a value from a neighbouring step.", DELTA),
    "forward_loop": ("The loop runs forwards, so each step sums the TD errors before it.", LOOP),
    "reversed_result": ("The advantages are right, but in the reverse order.", LOOP),
    "decay_without_gamma": ("The sum decays by lam alone, and should by gamma * lam.", SUM),
    "delta_without_gamma": ("The TD error does not discount the next value.", DELTA),
    "returns": ("These are returns. An advantage is a return minus the value.", "advantages = returns - values"),
    "integer_array": ("The advantages are stored as integers.", "advantages = np.zeros(rewards.shape, dtype=float)"),
    "normalised": ("The advantages are right, but normalised. Do that afterwards, for the loss alone.", NORMALISE),
    "normalised_per_episode": ("Each episode is normalised by itself, which hides the better ones.", NORMALISE),
    "standardised_returns": ("These come from standardised returns, and are not advantages.", LOOP),
    "rescaled": ("The advantages are right but for a factor, a sign or a constant.", BOTH),
    "wrong_gamma": ("It uses gamma = {gamma:g}, and not the gamma that it was given.", BOTH),
    "wrong_lambda": ("It uses lam = {lam:g}, and not the lam that it was given.", SUM),
    "wrong_both": ("It uses gamma = {gamma:g} and lam = {lam:g}, and not those that it was given.", BOTH),
}
PLACES = {
    "everywhere": "at nearly every step",
    "inside": "inside the episodes, but not at their ends",
    "time_limits": "at time limits",
    "terminations": "where an episode terminates",
    "last_rows": "at the last row",
    "before_ends": "one step before an end",
    "after_ends": "at an episode's first step",
    "elsewhere": "at steps that are near no end",
}
MOST_ROWS_SHOWN = 6


def fix(mistake: str, layout: Layout = "steps") -> str:
    lines = MISTAKES[mistake][1]
    if layout != "steps" and lines in (DELTA, SUM, BOTH, LOOP):
        return FIRST_STEP_LOOP.format(**FIRST_STEP_NAMES[layout])
    return lines


def all_right(cases: int, style: Style, cuts_to_integers: bool) -> str:
    report = f"Your GAE matches on all {cases} rollouts, given {style}."
    if cuts_to_integers:
        report += "\nTake care: given rewards of an integer type, it goes wrong. To be safe, write\n"
        report += _indented(fix("integer_array"))
    return report


def no_result(case: Case, style: Style, problem: str) -> str:
    heading = f"Your GAE gave no advantages to check. {problem}"
    return "\n\n".join([heading, f"It was given {style}. {_introduced(case)}", _table(case, 0)])


def wrong_numbers(
    case: Case, numbers: Comparison, found: list[Explanation], together: bool, entry: Entry | None
) -> str:
    step = int(np.flatnonzero(numbers.differs)[-1])  # the loop runs backwards, so this is where it first goes wrong
    parts = [
        f"Your GAE does not match. {_introduced(case, 'The smallest rollout on which it fails')}",
        _table(case, step, right=numbers.right, yours=numbers.theirs),
        _working(case, numbers, step),
    ]
    if len(found) > 1:
        parts.append("These mistakes give your numbers together." if together else "Each of these gives your numbers.")
    by_fix: dict[str, list[str]] = {}
    for each in found:
        what = MISTAKES[each.mistake][0].format(gamma=each.gamma, lam=each.lam)
        by_fix.setdefault(fix(each.mistake), []).append(f"{each.mistake}: {what}")
    parts += ["\n".join([*named, "The fix:", _indented(lines)]) for lines, named in by_fix.items()]
    if not found:
        where = f" The error enters {' and '.join(PLACES[each] for each in entry.places)}." if entry else ""
        parts.append(f"No known mistake gives your numbers.{where}\nThe loop should be:\n{_indented(LOOP)}")
    return "\n\n".join(parts)


def _indented(lines: str) -> str:
    return textwrap.indent(lines, "    ")


def _introduced(case: Case, title: str = "The rollout") -> str:
    return f"{title} ({case.about}),\nwith gamma = {case.gamma:g} and lam = {case.lam:g}:"


def _table(case: Case, around: int, **results: np.ndarray) -> str:
    columns = {"t": np.arange(len(case.steps))} | case.steps.columns() | results
    first = max(min(around - 2, len(case.steps) - MOST_ROWS_SHOWN), 0)
    cells = [[name, *(f"{x:.6g}" for x in column[first:][:MOST_ROWS_SHOWN])] for name, column in columns.items()]
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in cells]
    part = [f"({MOST_ROWS_SHOWN} of its {len(case.steps)} rows)"] * (len(case.steps) > MOST_ROWS_SHOWN)
    return _indented("\n".join([*("  ".join(row) for row in zip(*padded, strict=True)), *part]))


def _working(case: Case, numbers: Comparison, t: int) -> str:
    def shown(number: float) -> str:
        return f"({number:.6g})" if number < 0 else f"{number:.6g}"

    steps, gamma = case.steps, case.gamma
    delta, right = steps.deltas(gamma=gamma)[t], numbers.right
    bootstrap = "0" if steps.terminated[t] else f"{gamma:g} * {shown(steps.next_values[t])}"
    carried = f" + {gamma:g} * {case.lam:g} * {shown(right[t + 1])}" if steps.goes_on[t] else ""
    lines = [
        f"delta     = {steps.rewards[t]:g} + {bootstrap} - {shown(steps.values[t])} = {delta:.6g}",
        f"advantage = {delta:.6g}{carried} = {right[t]:.6g}" if carried else f"advantage = delta = {right[t]:.6g}",
        f"yours     = {numbers.theirs[t]:.6g}",
    ]
    why = "terminated, so nothing follows" if steps.terminated[t] else "the sum stops here, but the next value counts"
    return f"At step {t}{'' if carried else f' ({why})'}:\n" + _indented("\n".join(lines))
