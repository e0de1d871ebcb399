"""The path: the steps that take a newcomer from zero to PPO, in order. Each is a view and a link."""

from dataclasses import dataclass
from urllib.parse import urlencode


@dataclass(frozen=True)
class Step:
    page: str
    view: str
    settings: tuple[tuple[str, str], ...] = ()  # where the step opens away from a default

    @property
    def id(self) -> str:
        return f"{self.page}.{self.view}"

    def link(self, **more: str) -> str:
        return link(self.page, **{"view": self.view} if self.view else {}, **dict(self.settings), **more)


STEPS = (
    Step("home", "pull"),
    Step("trajectory", "calculator"),
    Step("trajectory", "tree"),
    Step("gradient", "theorem"),
    Step("gradient", "estimate"),
    Step("baseline", "spread"),
    Step("baseline", "lines"),
    Step("baseline", "ladder"),
    Step("bandit", "watch", (("at", "0"),)),
    Step("bandit", "outcomes"),
    Step("bandit", "bonus"),
    Step("gae", "dilemma"),
    Step("gae", "delta"),
    Step("gae", "shares"),
    Step("gae", "errors"),
    Step("ppo", "reuse"),
    Step("ppo", "clip"),
    Step("ppo", "why", (("new", "0.1"),)),
    Step("agent", "learn"),
    Step("recap", ""),
)
PAGES = tuple(dict.fromkeys(step.page for step in STEPS))


def link(page: str, **query: str) -> str:
    """Relative, so that it holds under any base address."""
    return f"./{'' if page == PAGES[0] else page}{'?' * bool(query)}{urlencode(query)}"


def index_of(page: str, view: str) -> int | None:
    return next((index for index, step in enumerate(STEPS) if (step.page, step.view) == (page, view)), None)
