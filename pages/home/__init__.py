"""How can a machine learn from rewards alone?"""

from pages.ui.lesson import Lesson

from .pull import COMMANDS, SETTINGS, pull

LESSON = Lesson(SETTINGS, (pull,), commands=COMMANDS)
