"""Why may a baseline be subtracted?"""

from pages.ui.lesson import Exercise, Lesson

from .batch import batch
from .challenges import CHALLENGES
from .ladder import ladder
from .proof import broken, lines
from .settings import POLICY, SETTINGS, WINS, one_entry_per_action
from .spread import spread
from .zero import zero

LESSON = Lesson(
    SETTINGS,
    (spread, lines, ladder, zero, broken, batch),
    CHALLENGES,
    same_length=(POLICY, WINS),
    consequences=one_entry_per_action,
    exercises=(Exercise("baseline", ladder),),
)
