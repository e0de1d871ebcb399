"""A student's advantages beside the right ones, step by step."""

import numpy as np
import streamlit as st

from core import diagnosis, gae, mistakes, rollout
from core.common.arrays import Floats
from pages.text.digits import cells
from pages.text.filling import as_text
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.episodes import episode_ends
from pages.ui.charts.marks import bars, dots, level, line, shade
from pages.ui.screen import Screen
from pages.ui.sharing import takehome
from pages.ui.sharing.calls import Call, call
from pages.ui.state.settings import Number
from pages.ui.widgets.knob import Knob

from . import intake
from .settings import EXAMPLE, GAMMA, LAM, SOURCE, STEP, starting_on
from .verdict import give_verdict

WINDOW = 100  # steps drawn at a time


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
        _check(screen, loading(), loading, screen.words("source.example"))
    elif submission := intake.in_use(screen):
        with screen.status:
            steps = intake.read(screen, submission)
        if steps is not None:
            name = screen.words(f"source.{screen[SOURCE]}", file=as_text(submission.file_name))
            _check(screen, steps, intake.reading(screen, submission), name)
    else:
        screen.status.info(screen.words(f"missing.{screen[SOURCE]}"))
    with screen.below, st.expander(screen.words("writing")):
        st.code(screen.words("writer"), wrap_lines=True)


def _check(screen: Screen, steps: rollout.Rollout, loading: Call[rollout.Rollout], name: str) -> None:
    rates = {"gamma": screen[GAMMA], "lam": screen[LAM]}
    result = diagnosis.diagnose(steps, **rates)
    knob, shown = _step_controls(screen, result)

    give_verdict(screen, result, name)
    _plot_steps(screen, knob.values, steps, result, shown)

    _compare(screen, knob.values, steps, result, shown)
    at = int(knob.value)
    keepsakes = screen.take_home(
        call(diagnosis.diagnose, loading, **rates),
        f"result.deltas[{at}], result.advantages[{at}], result.targets[{at}]",
        code=(gae.advantages, gae.td_errors, gae.discounted_sums, diagnosis.diagnose, *mistakes.KNOWN.values()),
        data=lambda: (
            {"step": np.arange(len(result.deltas))}
            | steps.columns()
            | {"right_delta": result.deltas, "right_advantage": result.advantages, "critic_target": result.targets}
        ),
    )
    with screen.side:
        takehome.download(screen.words("download"), "gae-checked.csv", keepsakes)


def _step_controls(screen: Screen, result: diagnosis.Diagnosis) -> tuple[Knob, slice]:
    """The knob over the steps around the chosen one, and those steps."""
    last = len(result.deltas) - 1
    at = min(screen[STEP], last) if screen[STEP] >= 0 else result.first_difference or 0
    first = at // WINDOW * WINDOW
    if last >= WINDOW:
        with screen.side:
            starts = Number("window", 0, 0, last // WINDOW * WINDOW, WINDOW)
            screen.proxy_slider(screen.words("label.window"), starts, first, lambda _, new: {STEP: new})
    shown = slice(first, min(first + WINDOW, last + 1))
    return screen.knob(STEP, within=(first, shown.stop - 1), value=at), shown


def _plot_steps(screen: Screen, t: Floats, steps: rollout.Rollout, result: diagnosis.Diagnosis, shown: slice) -> None:
    right, deltas, targets = result.advantages[shown], result.deltas[shown], result.targets[shown]
    theirs = right if steps.advantages is None else steps.advantages[shown]
    yours = dots(t, theirs, "violet", filled=False, size=110, label=screen.words("yours"))
    screen.plot(
        "steps",
        Axis(screen.label(STEP), t[0] - 0.6, t[-1] + 0.6, whole=True),
        fitted(None, right, theirs, deltas, targets, 0, headroom=0.3),
        shade(t - 0.5, t + 0.5, "violet", moving=True),
        level(0.0, solid=True),
        episode_ends(screen.words, t, steps.terminated[shown], steps.truncated[shown]),
        bars(t, right, "blue", opacity=0.7, label=screen.words("right")),
        line(t, targets, "green", strokeWidth=2, label=screen.words("target")),
        dots(t, deltas, "orange", shape="diamond", size=60, label="δ"),
        [] if steps.advantages is None else yours,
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
    screen.say(np.select([differs, look_alike], ["differs", "agrees"], "close"), theirs=theirs, places=digits)
