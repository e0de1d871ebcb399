"""What do PPO's min and clip do?"""

from pages.ui.lesson import Exercise, Lesson

from .challenges import CHALLENGES
from .clip import clip
from .epochs import epochs
from .reuse import reuse
from .sample import keep_the_range
from .settings import SETTINGS
from .why import why

VIEWS = (clip, reuse, why, epochs)
LESSON = Lesson(SETTINGS, VIEWS, CHALLENGES, consequences=keep_the_range, exercises=(Exercise("objective", why),))
