"""Does a baseline help a real learner?"""

from dataclasses import replace

import numpy as np
import streamlit as st

from core import bandit, baseline, comparison, reinforce, torch_reference
from core import textbook as book
from core.common import estimates

from .ui import bandit_setup as setup
from .ui.bandit_setup import EPISODES, FIXED, OFFSET, PAIRED, WINS, experiment_of, methods_of
from .ui.calls import Call, call, source
from .ui.charts import Axis, fitted
from .ui.controls import ARMS
from .ui.knob import Knob
from .ui.lesson import Challenge, Lesson, Solution, Values, nearest
from .ui.marks import Mark, Tone, area, band, cursor, level, line, threads
from .ui.readout import cells
from .ui.screen import Screen, by_sign
from .ui.settings import TORCH, Number

EPISODE = Number("at", EPISODES.high, 0, EPISODES.high, 1)  # the default means the last episode, however many
RUN = Number("run", 1, 1, 5, 1)
CENTRE = Number("centre", 4.0, -4.0, 8.0, 0.5)
MANY_SEEDS = 1000
ENGINE = (reinforce.reinforce, bandit.Baselines, bandit.train)


def _five_seeds(screen: Screen, *, fixed_shown: bool = False) -> tuple[Call[comparison.Comparison], Knob]:
    with screen.side:
        setup.controls(screen, fixed_shown=fixed_shown)
    last = screen[EPISODES]
    knob = screen.knob(
        EPISODE,
        within=(0, last),
        changes=lambda episode: {EPISODE: EPISODE.default if episode == last else int(episode)},
        speeds=(50, 2),
    )
    return call(comparison.compare, experiment_of(screen.visit.values)), knob


def _episode_axis(screen: Screen) -> Axis:
    return Axis(screen.words("episode"), 0, screen[EPISODES])


def _best_arm(screen: Screen) -> str:
    return ARMS[comparison.best_arm(experiment_of(screen.visit.values))]


def _latest(knob: Knob) -> np.ndarray:
    """The index of the episode just played at each frame. Frame 0, before any, borrows the first."""
    return np.maximum(knob.values.astype(int) - 1, 0)


def _thinned(episodes: int) -> np.ndarray:
    """Enough episodes to draw a smooth curve."""
    return np.unique(np.linspace(0, episodes, 126).round().astype(int))


def _say_gap(screen: Screen, result: comparison.Comparison) -> None:
    first, last = methods_of(screen)[0], methods_of(screen)[-1]
    if first == last:
        mean = estimates.mean(result.best[0])
        screen.say("five.single", arm=_best_arm(screen), mean=mean.value, margin=mean.margin)
        return
    gap = result.gap
    names = {"first": first.name, "last": last.name, "arm": _best_arm(screen)}
    screen.say(by_sign(gap.side_of(0), "five"), gap=gap.value, margin=gap.margin, **names)


def watch(screen: Screen) -> None:
    with screen.side:
        screen.button("many_seeds", {LESSON.view: seeds.__name__}, icon="stacked_line_chart")
    experiment, knob = _five_seeds(screen)
    with screen.side:
        run = screen.slider(RUN) - 1
    result, episodes = experiment.shared(), knob.values

    one: list[Mark] = [cursor()]
    five: list[Mark] = [cursor()]
    few = _thinned(screen[EPISODES])
    for index, method in enumerate(methods_of(screen)):
        best, together = result.best[index, run], estimates.spread(result.best[index][:, few])
        one += [line(few, best[few], method.tone, label=method.short_name, growing=True)]
        five += [
            area(few, together.low, together.high, method.tone, opacity=0.11, growing=True),
            line(few, together.value, method.tone, label=method.short_name, growing=True),
        ]
        arms, rewards, baselines, signals = (
            each[index, run, _latest(knob)] for each in (result.arms, result.rewards, result.baselines, result.signals)
        )
        screen.pull(
            method.name,
            method.tone,
            result.probs[index, run],
            np.where(episodes == 0, "start", "pulled"),
            arm=np.array(list(ARMS))[arms],
            r=rewards,
            b=baselines,
            signal=signals,
        )
    screen.plot("one", _episode_axis(screen), Axis(None, 0, 1), one, arm=_best_arm(screen), run=run + 1)
    screen.plot("five", _episode_axis(screen), Axis(None, 0, 1), five, arm=_best_arm(screen))
    _say_gap(screen, result)
    chances = zip(ARMS, cells(screen[WINS], ".4r"), strict=False)
    screen.say("arms", chances=screen.words("comma").join(f"{arm} {chance}" for arm, chance in chances))
    at = knob.frame
    printed = (
        f"result.gap.value[{at}], result.gap.margin[{at}]"
        if len(result.best) > 1
        else f"result.best[0, :, {at}].mean()"
    )
    screen.keep(experiment, printed, code=ENGINE, data=lambda: _by_run(screen, "p_best", result.best))


def _by_run(screen: Screen, name: str, values: np.ndarray) -> dict[str, np.ndarray]:
    method, run, episode = np.indices(values.shape)
    first = screen[EPISODES] + 1 - values.shape[-1]
    return {
        "baseline": np.array(screen[setup.METHODS])[method],
        "run": run + 1,
        "episode": episode + first,
        name: values,
    }


def gap(screen: Screen) -> None:
    experiment, knob = _five_seeds(screen)
    result, few, methods = experiment.shared(), _thinned(screen[EPISODES]), methods_of(screen)
    difference = estimates.mean(result.gaps[:, few])
    screen.plot(
        "gap",
        _episode_axis(screen),
        fitted(None, difference.low, difference.high, result.gaps, -0.1, 0.1),
        level(0.0, solid=True),
        cursor(),
        threads(few, result.gaps[:, few], "gray", opacity=0.6),
        band(few, difference, "blue", label=screen.words("mean")),
        arm=_best_arm(screen),
        first=methods[0].name,
        last=methods[-1].name,
    )
    _say_gap(screen, result)
    if len(methods) == 1:
        screen.say("pick_two")
    else:
        screen.say("shared_start" if screen[PAIRED] else "separate_start", start=result.gap.value[0])
    screen.keep(
        experiment,
        f"result.gap.value[{knob.frame}], result.gap.margin[{knob.frame}]",
        code=(comparison.Comparison, estimates.mean),
        data=lambda: {"episode": knob.values, "gap": result.gap.value, "margin": result.gap.margin},
    )


def seeds(screen: Screen) -> None:
    with screen.side:
        setup.controls(screen)
    experiment, methods = (
        call(comparison.study, experiment_of(screen.visit.values, runs=MANY_SEEDS)),
        methods_of(screen),
    )
    with screen.status:
        result = experiment.with_progress(screen.words("training"))
    arm, rank = _best_arm(screen), np.arange(1, MANY_SEEDS + 1)
    screen.plot(
        "means",
        _episode_axis(screen),
        Axis(None, 0, 1),
        *(
            band(result.episodes, result.best[index], each.tone, label=each.short_name)
            for index, each in enumerate(methods)
        ),
        arm=arm,
    )
    screen.plot(
        "finals",
        Axis(screen.words("ranked"), 0, MANY_SEEDS),
        Axis(None, 0, 1),
        *(
            line(rank, final, each.tone, label=each.short_name, label_at=final.mean())
            for final, each in zip(result.final, methods, strict=True)
        ),
        arm=arm,
    )
    for index, method in enumerate(methods):
        final = result.best[index, -1]
        screen.formula(
            "ending",
            name=method.name,
            tone=method.tone,
            arm=arm,
            mean=final.value,
            margin=final.margin,
            misled=result.misled.value[index],
            misled_margin=result.misled.margin[index],
        )
    if len(methods) > 1:
        wins, names = result.small_wins, {"first": methods[0].name, "last": methods[-1].name}
        screen.say(
            gap=result.gap.value, margin=result.gap.margin, wins=wins.value, low=wins.low, high=wins.high, **names
        )
    screen.keep(
        experiment,
        "result.best.value[:, -1]",
        code=(comparison.study, *ENGINE),
        data=lambda: {
            "baseline": np.array(screen[setup.METHODS])[:, None],
            "episode": result.episodes,
            "mean_p_best": result.best.value,
            "margin": result.best.margin,
        },
    )


def signal(screen: Screen) -> None:
    wins = screen[WINS]
    with screen.aside:
        table = st.container()
        b = screen.slider(FIXED)
    pulls = baseline.outcomes(np.full(len(wins), 1 / len(wins)), wins, [0, b], reward_offset=screen[OFFSET])
    with table:
        columns = {screen.words("arm"): [ARMS[arm] for arm in pulls.arm], "r": cells(pulls.reward, ".2r")}
        for heading, signals in zip((screen.words("without"), screen.words("with", b=b)), pulls.signal, strict=True):
            effects = (screen.words(key) for key in by_sign(signals, "effect"))
            columns[heading] = [
                f"**{number}** {effect}" for number, effect in zip(cells(signals, "+.2r"), effects, strict=True)
            ]
        screen.table(columns)

    experiment, knob = _five_seeds(screen, fixed_shown=True)
    variances, methods = experiment.shared().variances, methods_of(screen)
    few, top = _thinned(screen[EPISODES] - 1), max(variances.max(), 1e-3)
    y = Axis(None, max(variances.mean(1).min() / 2, top * 1e-5), 1.5 * top, log=True)
    screen.plot(
        "variance",
        _episode_axis(screen),
        y,
        cursor(),
        *(
            band(few + 1, estimates.spread(np.maximum(each[:, few], y.low)), method.tone, label=method.short_name)
            for each, method in zip(variances, methods, strict=True)
        ),
    )
    before = _latest(knob)
    for each, method in zip(variances, methods, strict=True):
        screen.formula("variance", name=method.name, tone=method.tone, variance=each.mean(0)[before])
    screen.keep(
        experiment,
        f"result.variances[:, :, {before[knob.frame]}].mean(axis=1)",
        code=(comparison.Comparison, baseline.moments),
        data=lambda: _by_run(screen, "variance", variances),
    )


def textbook(screen: Screen) -> None:
    with screen.side:
        experiment = call(book.figure, centre=screen.slider(CENTRE), seed=screen.new_seed())
    with screen.status:
        result = experiment.with_progress(screen.words("training"))
    tones: tuple[Tone, ...] = ("blue", "green", "orange", "violet")
    names = [screen.words("with" if used else "without", step=step) for step, used in book.VARIANTS]
    screen.plot(
        "figure",
        Axis(screen.words("steps"), 0, int(result.steps[-1])),
        Axis(None, 0, 1),
        *(band(result.steps, result.best[index], tones[index], label=name) for index, name in enumerate(names)),
    )
    final = result.best[:, -1]
    screen.say(
        **dict(zip(("with_small", "with_large", "without_small", "without_large"), final.value, strict=True)),
        margin=final.margin.max(),
    )
    step, used = np.array(book.VARIANTS).T[..., None]
    screen.keep(
        experiment,
        "result.best.value[:, -1]",
        code=(book.figure, book.MeanSoFar, reinforce.reinforce),
        data=lambda: {
            "step_size": step,
            "baseline": used.astype(int),
            "step": result.steps,
            "p_best": result.best.value,
        },
    )


def pytorch(screen: Screen) -> None:
    with screen.side:
        running = screen.toggle(TORCH)
        setup.controls(screen)
    full, method = experiment_of(screen.visit.values, runs=1), methods_of(screen)[-1]
    single = replace(full, methods=full.methods[-1:])
    engine = call(comparison.compare, single)
    best, episodes = engine().best[0, 0], np.arange(single.episodes + 1)
    marks = [line(episodes, best, "blue", strokeWidth=6, opacity=0.5, label="NumPy")]
    if running:
        with screen.status:
            agreement = call(torch_reference.bandit_agreement, single).with_progress(screen.words("loading_torch"))
        marks.append(line(episodes, agreement.torch[0, :, comparison.best_arm(single)], "orange", label="PyTorch"))
        screen.say("say.ran", difference=agreement.largest_difference, final=best[-1], arm=_best_arm(screen))
    else:
        screen.say("say.waiting", final=best[-1], arm=_best_arm(screen))
    screen.plot("both", _episode_axis(screen), Axis(None, 0, 1), marks, arm=_best_arm(screen), name=method.name)
    screen.below.code(source(torch_reference.bandit_loop), wrap_lines=True)
    screen.keep(engine, "result.best[0, 0, -1]", code=ENGINE, data=lambda: {"episode": episodes, "p_best": best})


def _study(values: Values) -> comparison.Study:
    return comparison.study(experiment_of(values, runs=MANY_SEEDS))


def _destination(values: Values) -> Solution:
    reached = _study(values).best.value[-1, -1]
    return nearest(reached, half=0.5, match=values[WINS][1], one=1), {"reached": reached}


def _offset(values: Values) -> Solution:
    without, with_baseline = _study(values).misled.value
    return nearest(without, none=0, third=1 / 3, most=0.8), {"without": without, "with": with_baseline}


def _five_enough(values: Values) -> Solution:
    separate, paired = (_study(values.with_changes({PAIRED: each})).small_wins.value for each in (False, True))
    return nearest(separate, half=0.5, mostly=0.75, always=1), {"separate": separate, "together": paired}


LESSON = Lesson(
    settings=(*setup.SETTINGS, EPISODE, RUN, CENTRE, TORCH),
    views=(watch, gap, seeds, signal, textbook, pytorch),
    challenges=(
        Challenge("optimum", seeds, {EPISODES: 1000}, ("half", "match", "one"), _destination),
        Challenge("plus4", seeds, {OFFSET: 4.0}, ("none", "third", "most"), _offset),
        Challenge("five", seeds, {PAIRED: False}, ("half", "mostly", "always"), _five_enough),
    ),
)
