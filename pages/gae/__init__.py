"""How far ahead should an advantage look?"""

from pages.ui.lesson import Exercise, Lesson

from .challenges import CHALLENGES
from .delta import delta
from .dilemma import dilemma
from .errors import errors
from .rollout import rollout
from .settings import ROLLOUT, SETTINGS
from .shares import shares
from .table import one_value_per_state

LESSON = Lesson(
    SETTINGS,
    (shares, dilemma, delta, rollout, errors),
    CHALLENGES,
    same_length=ROLLOUT,
    consequences=one_value_per_state,
    exercises=(Exercise("delta", delta), Exercise("advantage", errors)),
)
