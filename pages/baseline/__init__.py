"""Why may a baseline be subtracted?"""

from pages.ui.lesson import Lesson

from .batch import batch
from .challenges import CHALLENGES
from .proof import broken, lines
from .settings import POLICY, SETTINGS, WINS, one_entry_per_action
from .spread import spread
from .zero import zero

LESSON = Lesson(
    SETTINGS,
    (spread, lines, zero, broken, batch),
    CHALLENGES,
    same_length=(POLICY, WINS),
    consequences=one_entry_per_action,
)
