"""Is my GAE right?"""

from pages.ui.lesson import Lesson

from .checker import checker
from .settings import SETTINGS

LESSON = Lesson(SETTINGS, (checker,))
