"""The predictions of /baseline."""

from core import baseline
from pages.ui.lesson import Challenge, Solution, nearest
from pages.ui.screen import Screen, by_sign
from pages.ui.state.values import Values

from .batch import batch
from .settings import BATCH, POLICY, WINS, B
from .spread import plot_samples, spread


def _with_no_baseline(screen: Screen) -> None:
    pulls = baseline.outcomes(screen[POLICY], screen[WINS], [0])
    plot_samples(screen, pulls)
    screen.formula("given", mean=pulls.mean[0, -1], variance=pulls.variance[0])


def _against_none(values: Values) -> Solution:
    plain, chosen = baseline.outcomes(values[POLICY], values[WINS], [0, values[B]]).variance
    best = baseline.optimal_baseline(values[POLICY], values[WINS])
    return by_sign(chosen - plain, VARIANCE_IS), {"plain": plain, "chosen": chosen, "best": best}


def _batch_mean(values: Values) -> Solution:
    result = baseline.batch_baselines(values[POLICY], values[WINS], largest=values[BATCH], logit=1)
    answer = nearest(result.included[-1], same=result.true, shrunk=0.6 * result.true, zero=0)
    return answer, {"true": result.true, "included": result.included[-1]}


VARIANCE_IS = ("lower", "same", "higher")
CHALLENGES = (
    Challenge("any", VARIANCE_IS, {B: 2.0}, _with_no_baseline, spread, _against_none),
    Challenge("value", VARIANCE_IS, {POLICY: (0.05, 0.95), B: 0.68}, _with_no_baseline, spread, _against_none),
    Challenge("batch", ("same", "shrunk", "zero"), {BATCH: 4}, _with_no_baseline, batch, _batch_mean),
)
