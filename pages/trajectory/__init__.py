"""How likely is one trajectory?"""

from pages.ui.lesson import Exercise, Lesson

from .calculator import calculator
from .challenges import CHALLENGES
from .logs import logs
from .settings import ACTIONS, SETTINGS, TRANSITIONS
from .tree import tree
from .weights import weights

LESSON = Lesson(
    SETTINGS,
    (calculator, tree, weights, logs),
    CHALLENGES,
    same_length=(ACTIONS, TRANSITIONS),
    exercises=(Exercise("probability", tree),),
)
