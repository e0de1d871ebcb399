"""What does a policy output when the action is a torque?"""

from pages.ui.lesson import Lesson

from .challenges import CHALLENGES
from .offset import offset
from .policy import policy
from .pytorch import pytorch
from .settings import SETTINGS
from .training import training

LESSON = Lesson(SETTINGS, (policy, offset, training, pytorch), CHALLENGES)
