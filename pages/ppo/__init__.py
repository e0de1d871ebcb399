"""What do PPO's min and clip do?"""

from pages.ui.lesson import Lesson

from .challenges import CHALLENGES
from .clip import clip
from .epochs import epochs
from .sample import keep_the_range
from .settings import SETTINGS
from .why import why

LESSON = Lesson(SETTINGS, (clip, why, epochs), CHALLENGES, consequences=keep_the_range)
