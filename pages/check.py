"""Is my GAE right?"""

import numpy as np
import streamlit as st

from core import diagnosis, gae, mistakes, rollout

from .ui import intake, takehome
from .ui.calls import call
from .ui.charts import Axis, fitted
from .ui.lesson import Lesson
from .ui.marks import bars, dots, level, line, shade
from .ui.rollout_marks import episode_ends
from .ui.screen import Screen
from .ui.settings import Choice, Number

EXAMPLE = Choice("example", "truncation_as_terminal", mistakes.EXAMPLES)
GAMMA = Number("gamma", 0.99, 0.0, 1.0, 0.01)
LAM = Number("lam", 0.95, 0.0, 1.0, 0.01)
STEP = Number("t", -1, -1, rollout.MOST_ROWS, 1)  # −1: the first step that differs

WINDOW = 100  # steps drawn at a time


def checker(screen: Screen) -> None:
    own = intake.of(screen)
    with screen.side:
        with st.container(horizontal=True):
            rates = {"gamma": screen.typed(GAMMA), "lam": screen.typed(LAM)}
        data = intake.ask(screen, own, on_new_data=lambda: screen.visit.change({STEP: STEP.default}))
        screen.menu(EXAMPLE, shown=data is None, on_pick=lambda: own.use("example"))
        template = rollout.to_csv(mistakes.example("right", **rates).columns())
        st.download_button(screen.words("template"), template, "rollout.csv", "text/csv", on_click="ignore")
    loading = call(mistakes.example, screen[EXAMPLE], **rates)
    with screen.status:
        steps = loading() if data is None else intake.read(screen, own, data)
    if data is not None:
        loading = call(rollout.read_csv, "rollout.csv", **{"done_means": own.done_means} if own.done_means else {})
    if steps is not None:
        result = diagnosis.diagnose(steps, **rates)
        _verdict(screen, result, own.source)
        at = _walk_through(screen, steps, result)
        keepsakes = screen.keep(
            call(diagnosis.diagnose, loading, **rates),
            f"result.deltas[{at}], result.advantages[{at}], result.targets[{at}]",
            code=(gae.td_errors, gae.advantages, gae.discounted_sums, diagnosis.diagnose, *mistakes.KNOWN.values()),
            data=lambda: (
                {"step": np.arange(len(result.deltas))}
                | steps.columns()
                | {"right_delta": result.deltas, "right_advantage": result.advantages, "critic_target": result.targets}
            ),
        )
        with screen.side:
            takehome.download(screen.words("download"), "gae-checked.csv", keepsakes)
    with screen.below, st.expander(screen.words("writing")):
        st.code(screen.words("writer"), wrap_lines=True)


def _verdict(screen: Screen, result: diagnosis.Diagnosis, source: str) -> None:
    words = screen.words
    about = {"source": words(f"source.{source}"), "steps": len(result.deltas)}
    named = [words(f"mistake.{each.mistake}.name", gamma=each.gamma, lam=each.lam) for each in result.explanations]
    with screen.status:
        if result.differs is None:
            st.info(words("verdict.unchecked", **about))
        elif result.matches:
            st.success(words("verdict.right_so_far" if result.hidden else "verdict.right", **about))
        else:
            fits = ("none", "one", "several")[min(len(named), 2)]
            st.error(words(f"verdict.{fits}", **about, first=result.first_difference, names=words("or").join(named)))
    with screen.below:
        for name, each in zip(named, result.explanations, strict=True):
            st.markdown(f"**{name}**\n\n{words(f'mistake.{each.mistake}.why')}")
            st.code(words(f"fix.{each.mistake}"), wrap_lines=True)
        if result.hidden:
            blind_spots = (
                f"- {words(f'option.example.{name}')} ({words(f'mistake.{name}.needs')})" for name in result.hidden
            )
            st.warning("\n".join((words("hidden"), *blind_spots)))


def _walk_through(screen: Screen, steps: rollout.Rollout, result: diagnosis.Diagnosis) -> int:
    """Draw the steps around the chosen one, and return it."""
    last = len(result.deltas) - 1
    at = min(screen[STEP], last) if screen[STEP] >= 0 else result.first_difference or 0
    first = at // WINDOW * WINDOW
    if last >= WINDOW:
        with screen.side:
            pages = Number("window", 0, 0, last // WINDOW * WINDOW, WINDOW)
            screen.slide(screen.words("label.window"), pages, first, lambda new: {STEP: new})
    shown = slice(first, min(first + WINDOW, last + 1))
    knob = screen.knob(STEP, within=(first, shown.stop - 1), value=at)
    t, right, deltas = knob.values, result.advantages[shown], result.deltas[shown]
    theirs = right if steps.advantages is None else steps.advantages[shown]
    screen.plot(
        "steps",
        Axis(screen.label(STEP), first - 0.6, shown.stop - 0.4, whole=True),
        fitted(None, right, theirs, deltas, result.targets[shown], 0, headroom=0.2),
        shade(t - 0.5, t + 0.5, "violet", moving=True),
        level(0.0, solid=True),
        episode_ends(screen.words, t, steps.terminated[shown], steps.truncated[shown]),
        bars(t, right, "blue", opacity=0.7, label=screen.words("right")),
        line(t, result.targets[shown], "green", strokeWidth=2, label=screen.words("target")),
        dots(t, deltas, "orange", shape="diamond", size=60, label="δ"),
        []
        if steps.advantages is None
        else dots(t, theirs, "violet", filled=False, size=110, label=screen.words("yours")),
    )
    screen.formula(t=t, delta=deltas, right=right, target=result.targets[shown])
    if result.differs is not None:
        screen.say(np.where(result.differs[shown], "say.differs", "say.agrees"), theirs=theirs)
    return at


LESSON = Lesson(settings=(EXAMPLE, GAMMA, LAM, STEP), views=(checker,))
