"""A batch's mean reward holds the sample's own, which shrinks the gradient; leaving the sample out does not."""

from core import baseline
from core.common.arrays import Floats
from core.common.estimates import sign
from pages.text.digits import places_for_interval, places_to_tell, working_out
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import line, upright, whiskers
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .settings import BATCH, POLICY, WINS, last_arm, policy_controls


def batch(screen: Screen) -> None:
    policy_controls(screen)
    with screen.side:
        seed = screen.new_seed()
    knob, probs, wins = screen.knob(BATCH), screen[POLICY], screen[WINS]
    sizes = knob.values

    experiment = call(baseline.batch_baselines, probs, wins, largest=BATCH.high, logit=len(probs) - 1, seed=seed)
    result = experiment()
    own, others = result.included_sampled, result.left_out_sampled

    _plot_means(screen, sizes, result)

    least = places_to_tell(result.included, result.true, least=4)
    worked = working_out(lambda true: (sizes - 1) / sizes * true, result.true, gives=result.included, least=least)
    screen.formula(size=sizes, others=sizes - 1, true=result.true, included=result.included, **worked)
    screen.say(
        "sampled" if sign(result.true) else "nothing",
        arm=last_arm(screen),
        own=own.value,
        own_margin=own.margin,
        others=others.value,
        others_margin=others.margin,
        places=places_for_interval(own, result.included, least=4),
    )
    screen.take_home(
        experiment,
        f"result.true, result.included[{knob.frame}], result.included_sampled.value[{knob.frame}]",
        code=(baseline.leave_one_out, baseline.batch_gradients, baseline.batch_baselines),
        data=lambda: {
            "batch_size": sizes,
            "included_exact": result.included,
            "included_sampled": own.value,
            "left_out_exact": result.left_out,
            "left_out_sampled": others.value,
        },
    )


def _plot_means(screen: Screen, sizes: Floats, result: baseline.BatchBaselines) -> None:
    own, others = result.included_sampled, result.left_out_sampled
    screen.plot(
        "means",
        Axis(screen.label(BATCH), 1, BATCH.high + 1, whole=True),
        fitted(screen.words("gradient_of", arm=last_arm(screen)), 0, own.low, own.high, others.low, others.high),
        upright(sizes, moving=True),
        line(sizes, result.left_out, "blue", label=screen.words("left_out")),
        line(sizes, result.included, "orange", label=screen.words("included")),
        whiskers(sizes - 0.12, others, "blue"),
        whiskers(sizes + 0.12, own, "orange", shape="square"),
    )
