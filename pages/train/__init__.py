"""All of it together: PPO learns the short corridor."""

from pages.ui.lesson import Lesson

from .challenges import CHALLENGES
from .climb import climb
from .parts import parts
from .pipeline import pipeline
from .settings import SETTINGS

LESSON = Lesson(SETTINGS, (climb, parts, pipeline), CHALLENGES)
