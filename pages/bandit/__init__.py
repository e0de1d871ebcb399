"""Does a baseline help a real learner?"""

from pages.ui.lesson import Exercise, Lesson

from .bonus import bonus
from .challenges import CHALLENGES
from .gap import gap
from .outcomes import outcomes
from .pytorch import pytorch
from .seeds import seeds
from .settings import SETTINGS, stay_at_the_last_episode
from .signal import signal
from .textbook import textbook
from .watch import watch

LESSON = Lesson(
    SETTINGS,
    (watch, outcomes, bonus, gap, seeds, signal, textbook, pytorch),
    CHALLENGES,
    consequences=stay_at_the_last_episode,
    exercises=(Exercise("bandit", bonus),),
)
