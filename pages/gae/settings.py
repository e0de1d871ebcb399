"""The settings of /gae."""

from pages.ui.state.settings import SEED, Number, Switch, column, flag_column

MOST_STEPS = 16
LAM = Number("lam", 0.95, 0.0, 1.0, 0.01)
GAMMA = Number("gamma", 0.9, 0.0, 1.0, 0.01)
STEP = Number("t", 0, 0, MOST_STEPS - 1, 1)
REWARDS = column("rewards", (2, 1, 2, 0, 2, 1, 2, 1), -1000, 1000, most=MOST_STEPS)
VALUES = column("values", (6, 5, 5, 4, 4, 3, 2, 2), -1000, 1000, most=MOST_STEPS)
NEXT_VALUES = column("next_values", (5, 5, 4, 4, 3, 2, 2, 0), -1000, 1000, most=MOST_STEPS)
TERMINATED = flag_column("terminated", (0, 0, 0, 0, 0, 0, 0, 1), most=MOST_STEPS)
TRUNCATED = flag_column("truncated", (0,) * 8, most=MOST_STEPS)
ROLLOUT = (REWARDS, VALUES, NEXT_VALUES, TERMINATED, TRUNCATED)

REWARD = Number("r", 2.0, -5.0, 5.0, 0.1)
VALUE = Number("v", 6.0, -10.0, 10.0, 0.1)
NEXT_VALUE = Number("next_v", 5.0, -10.0, 10.0, 0.1)
ENDED = Switch("ended", False)
ONE_STEP = (REWARD, VALUE, NEXT_VALUE, ENDED)

CRITIC_ERROR = Number("error", 3.0, 0.0, 6.0, 0.1)
NOISE = Number("noise", 1.0, 0.0, 3.0, 0.1)
CHAIN_GAMMA = Number("chain_gamma", 0.99, 0.5, 1.0, 0.01)
HORIZON = Number("horizon", 20, 1, 100, 1)
CHAIN = (CRITIC_ERROR, NOISE, CHAIN_GAMMA, HORIZON)

WAIT = Number("wait", 4, 1, 10, 1)
EXCESS = Number("excess", 50, -100, 100, 10)  # per cent

SETTINGS = (LAM, GAMMA, STEP, *ROLLOUT, *ONE_STEP, *CHAIN, WAIT, EXCESS, SEED)
COMMON_LAM = LAM.default
