"""A student's advantages beside the right ones, step by step."""

import numpy as np
import streamlit as st

from core import diagnosis, gae, mistakes, rollout
from core.common.arrays import Floats
from core.judging.loop import Loop
from pages.text.digits import cells
from pages.text.filling import as_text
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.episodes import episode_ends
from pages.ui.charts.marks import bars, dots, level, line, shade
from pages.ui.screen import Screen
from pages.ui.sharing import takehome
from pages.ui.sharing.calls import CORE, Call, call
from pages.ui.state.settings import Number
from pages.ui.state.visit import Submission
from pages.ui.widgets.knob import Knob

from . import classwork, intake, reading
from .settings import EXAMPLE, GAMMA, LAM, SOURCE, STEP, starting_on
from .verdict import give_verdict

WINDOW = 100  # steps drawn at a time
LIBRARIES = ("steps", "sb3", "cleanrl", "tokens")


def checker(screen: Screen) -> None:
    rates = {"gamma": screen[GAMMA], "lam": screen[LAM]}
    with screen.side:
        screen.boxes(GAMMA, LAM)
        intake.uploader(screen)
        intake.paste_box(screen)
        screen.menu(EXAMPLE, in_use=screen[SOURCE] == "example", also=starting_on("example"))
        template = rollout.to_csv(mistakes.example("right", **rates).columns())
        st.download_button(screen.words("template"), template, "rollout.csv", "text/csv", on_click="ignore")

    if screen[SOURCE] == "example":
        loading = call(mistakes.example, screen[EXAMPLE], **rates)
        _check(screen, loading(), diagnosis.diagnose(loading(), **rates), loading, screen.words("source.example"))
    elif screen[SOURCE] == "upload" and len(files := intake.uploads(screen)) > 1:
        if opened := classwork.show(screen, files):
            _check_their_own(screen, opened, alone=False)
    elif submission := intake.in_use(screen):
        _check_their_own(screen, submission, alone=True)
    else:
        intake.ask_again(screen)
    intake.count_against_the_allowance(screen)
    with screen.below:
        _lines_to_copy(screen)


def _lines_to_copy(screen: Screen) -> None:
    words = screen.words
    with st.expander(words("writing")):
        for library in LIBRARIES:
            st.markdown(f"**{words(f'saving.{library}')}**\n\n{words(f'saving.{library}_how')}")
            st.code(words(f"saver.{library}"), wrap_lines=True)
    with st.expander(words("testing")):
        st.markdown(words("testing_how"))
        st.code(words("tester", core=CORE), wrap_lines=True)


def _check_their_own(screen: Screen, submission: Submission, *, alone: bool) -> None:
    with screen.status:
        if (steps := reading.read(screen, submission, alone=alone)) is None:
            return
        result = reading.diagnosed(screen, submission, steps)
    name = screen.words(f"source.{screen[SOURCE]}", file=as_text(submission.file_name))
    _check(screen, steps, result, reading.as_call(screen, submission), name)


def _check(
    screen: Screen, steps: rollout.Rollout, result: diagnosis.Diagnosis, loading: Call[rollout.Rollout], name: str
) -> None:
    rates = {"gamma": screen[GAMMA], "lam": screen[LAM]}
    knob, shown = _step_controls(screen, steps, result)

    give_verdict(screen, steps, result, name)
    _plot_steps(screen, knob.values, steps, result, shown)

    _compare(screen, knob.values, steps, result, shown)
    at = int(knob.value)
    keepsakes = screen.take_home(
        call(diagnosis.diagnose, loading, **rates),
        f"result.deltas[{at}], result.advantages[{at}], result.targets[{at}]",
        code=(gae.advantages, gae.td_errors, gae.discounted_sums, diagnosis.diagnose, Loop),
        data=lambda: (
            {"step": np.arange(len(result.deltas))}
            | steps.columns()
            | {"right_delta": result.deltas, "right_advantage": result.advantages, "critic_target": result.targets}
            | ({"judged": result.judged.astype(int)} if result.left_out else {})
        ),
    )
    with screen.side:
        takehome.download(screen.words("download"), "gae-checked.csv", keepsakes)


def _step_controls(screen: Screen, steps: rollout.Rollout, result: diagnosis.Diagnosis) -> tuple[Knob, slice]:
    """The knob over the steps around the chosen one, and those steps."""
    last = len(result.deltas) - 1
    at = min(screen[STEP], last) if screen[STEP] >= 0 else result.first_difference or 0
    first = at // WINDOW * WINDOW
    if last >= WINDOW:
        with screen.side:
            starts = Number("window", 0, 0, last // WINDOW * WINDOW, WINDOW)
            screen.proxy_slider(screen.words("label.window"), starts, first, lambda _, new: {STEP: new})
    shown = slice(first, min(first + WINDOW, last + 1))
    return screen.knob(STEP, within=(first, shown.stop - 1), value=at, label=_position(screen, steps)), shown


def _position(screen: Screen, steps: rollout.Rollout) -> str:
    return screen.label(STEP) if steps.envs is None else screen.words("label.row")


def _plot_steps(screen: Screen, t: Floats, steps: rollout.Rollout, result: diagnosis.Diagnosis, shown: slice) -> None:
    judged = shown.start + np.flatnonzero(result.judged[shown])
    right, deltas, targets = result.advantages[judged], result.deltas[judged], result.targets[judged]
    theirs = right if steps.advantages is None else steps.advantages[judged]
    numbers = (
        [
            bars(judged, right, "blue", opacity=0.7, label=screen.words("right")),
            line(judged, targets, "green", strokeWidth=2, label=screen.words("target")),
            dots(judged, deltas, "orange", shape="diamond", size=60, label="δ"),
        ]
        if len(judged)
        else []
    )
    if len(judged) and steps.advantages is not None:
        numbers.append(dots(judged, theirs, "violet", filled=False, size=110, label=screen.words("yours")))
    screen.plot(
        "steps",
        Axis(_position(screen, steps), t[0] - 0.6, t[-1] + 0.6, whole=True),
        fitted(None, np.concatenate([right, theirs, deltas, targets, [0]]), headroom=0.3),
        shade(t - 0.5, t + 0.5, "violet", moving=True),
        level(0.0, solid=True),
        episode_ends(screen.words, t, steps.terminated[shown], steps.truncated[shown]),
        *numbers,
    )


def _compare(screen: Screen, t: Floats, steps: rollout.Rollout, result: diagnosis.Diagnosis, shown: slice) -> None:
    right = result.advantages[shown]
    numbers = {"t": t, "delta": result.deltas[shown], "right": right, "target": result.targets[shown]}
    if result.differs is None or steps.advantages is None:
        screen.formula(**numbers, places=6)
        return
    theirs, differs = steps.advantages[shown], result.differs[shown]
    look_alike = cells(theirs, ".6g") == cells(right, ".6g")
    digits = np.where(differs & look_alike, 10, 6)
    screen.formula(**numbers, places=digits)
    wording = np.select([~result.judged[shown], differs, look_alike], ["left_out", "differs", "agrees"], "close")
    screen.say(wording, theirs=theirs, places=digits)
