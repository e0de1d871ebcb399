"""How do language models learn from rewards?"""

from pages.ui.lesson import Exercise, Lesson

from .challenges import CHALLENGES
from .group import COMMANDS, group
from .length import length
from .scale import scale
from .settings import SETTINGS

LESSON = Lesson(SETTINGS, (group, scale, length), CHALLENGES, exercises=(Exercise("group", group),), commands=COMMANDS)
