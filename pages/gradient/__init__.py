"""Which way should the policy change?"""

from pages.ui.lesson import Exercise, Lesson

from .challenges import CHALLENGES
from .estimate import estimate
from .settings import SETTINGS
from .theorem import theorem

LESSON = Lesson(SETTINGS, (theorem, estimate), CHALLENGES, exercises=(Exercise("gradient", estimate),))
