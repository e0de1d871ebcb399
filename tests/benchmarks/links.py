"""What the benchmark opens."""

from pages.ui.shell.path import STEPS, link
from tests.pages.driver import VIEWS

FIVE_LESSONS = {  # each with the label of one of its sliders
    "trajectory": "Chance of the starting",
    "baseline": "π(B)",
    "bandit": "Added",
    "gae": "Discount",
    "ppo": "Clip range",
}
TORCH_CHECKS = ["/baseline?view=zero", "/bandit?view=pytorch", "/ppo?view=why", "/continuous?view=pytorch"]
TORCH_CHECKS = [f"{each}&torch=1" for each in TORCH_CHECKS]
EVERY_VIEW = [link(page, view=view)[1:] for page, view in VIEWS]
ON_THE_PATH = {step.page: [each.link()[1:] for each in STEPS if each.page == step.page] for step in STEPS if step.view}
TRAINING_PAGES = ("bandit", "agent")

_ARMS = "win=0.1_0.2_0.3_0.4_0.5_0.6_0.7_0.8_0.9_1&compare=none_running_fixed_value_optimal&episodes=1000&offset=-5"
COSTLIEST = [f"/bandit?view={view}&{_ARMS}&torch=1" for view in ("watch", "seeds", "textbook", "pytorch")]
COSTLIEST += ["/train?view=parts&epochs=100", "/agent?view=race"]
