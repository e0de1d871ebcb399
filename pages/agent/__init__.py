"""Can an actor and a critic learn together?"""

from pages.ui.lesson import Exercise, Lesson

from .challenges import CHALLENGES
from .learn import learn
from .race import race
from .settings import SETTINGS

LESSON = Lesson(SETTINGS, (learn, race), CHALLENGES, exercises=(Exercise("critic", learn),))
