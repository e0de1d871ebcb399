"""The settings of /ppo."""

from pages.ui.state.settings import SEED, TORCH, Choice, Number, Switch

NEW = Number("new", 0.3, 0.0, 1.0, 0.005)
OLD = Number("old", 0.2, 0.05, 0.95, 0.01)
ADVANTAGE = Number("adv", 4.0, -10.0, 10.0, 0.5)
EPSILON = Number("eps", 0.2, 0.05, 0.6, 0.05)
WIDE = Switch("wide", False)
BATCH = Choice("batch", "drawn", ("drawn", "one", "pair"))
LEARNING_RATE = Number("lr", 0.5, 0.05, 2.0, 0.05)
EPOCH = Number("epoch", 10, 0, 20, 1)
MOVED_TO = Number("to", 0.3, 0.0, 1.0, 0.02)
SETTINGS = (NEW, OLD, MOVED_TO, ADVANTAGE, EPSILON, WIDE, BATCH, LEARNING_RATE, EPOCH, SEED, TORCH)
