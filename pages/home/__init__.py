"""Home: the chain of ideas, each with a glimpse of its lesson."""

from functools import cache

import numpy as np
import streamlit as st

from core import bandit, baseline, comparison, ppo, tradeoff, trajectory
from core.common import estimates
from pages.text import Words
from pages.ui.charts import vega
from pages.ui.charts.axes import fitted
from pages.ui.charts.marks import Mark, area, bars, line
from pages.ui.state.visit import Visit

PRACTICE = ("continuous", "train", "check")


@cache
def glimpses() -> dict[str, list[Mark]]:
    unit = np.linspace(0, 1, 51)
    product = trajectory.Running(trajectory.factors(0.6, [0.5, 0.25], [0.8, 0.4])).product
    variance = baseline.outcomes([0.5, 0.5], [0.3, 0.7], np.linspace(-0.5, 1.5, 51)).variance
    none, running = (estimates.spread(runs[:, ::10]) for runs in comparison.compare(bandit.Experiment([0.3, 0.7])).best)
    errors = tradeoff.exact(tradeoff.Chain(), unit)
    unclipped, _ = ppo.terms(2 * unit, 4, epsilon=0.2)
    return {
        "trajectory": [bars([0, 2, 4], product[::2], "orange", opacity=0.5), bars([1, 3], product[1::2], "blue")],
        "baseline": [line(unit, variance, "orange", solid=True)],
        "bandit": [
            area(unit, running.low, running.high, "blue"),
            line(unit, none.value, "orange"),
            line(unit, running.value, "blue"),
        ],
        "gae": [
            line(unit, errors.bias_squared, "orange"),
            line(unit, errors.variance, "green"),
            line(unit, errors.total, "blue"),
        ],
        "ppo": [line(unit, unclipped, "orange"), line(unit, ppo.clipped_objective(2 * unit, 4, epsilon=0.2), "blue")],
    }


def show(visit: Visit) -> None:
    words = Words(visit.language, "home")
    st.markdown(words("lead"))
    with st.container(key="chain"):
        for number, (page, marks) in enumerate(glimpses().items(), 1):
            with st.container(border=True, gap="xsmall", height="stretch"):
                st.page_link(visit.page_links[page], label=words("numbered", number=number, name=words(f"{page}.name")))
                x, y = (
                    fitted(None, *(v for m in marks for k, v in m.columns.items() if k[0] == axis), hidden=True)
                    for axis in "xy"
                )
                with st.container(height=110, border=False):
                    vega.draw(marks, x, y, title=None, description=words(f"alt.{page}"), frame=0, font=12)
                st.markdown(words(f"idea.{page}"))
    st.subheader(words("practice"), anchor=False)
    with st.container(key="practice"):
        for page in PRACTICE:
            with st.container(border=True, gap="xsmall", height="stretch"):
                st.page_link(visit.page_links[page], label=words(f"{page}.name"))
                st.markdown(words(f"idea.{page}"))
