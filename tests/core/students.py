"""Rollouts as environments give them, GAE as students write it, and files as they save them.

Nothing here uses `core`, so that the checker is tested against something independent.
"""

import io
from types import SimpleNamespace

import numpy as np

IN_THE_LOOP = """
truncation_as_terminal reset_value own_value_at_time_limit last_row_not_bootstrapped last_row_wrong_value
last_row_wrong_value/wrapped last_row_skipped leaking_sum leaking_sum/always unmasked_delta unmasked_delta/next_row
time_limit_ignored no_mask no_mask/next_row flags_swapped mask_inverted flag_one_step_ahead flag_one_step_ahead/done
flag_one_step_behind sum_masked_early sum_masked_early/instead masks_out_of_step masks_out_of_step/delta
rewards_off_by_one rewards_off_by_one/behind values_off_by_one values_off_by_one/behind values_off_by_one/own
forward_loop forward_loop/own_mask reversed_result decay_without_gamma delta_without_gamma returns returns/plain
""".split()  # noqa: SIM905
AFTERWARDS = """
integer_array integer_array/at_the_end normalised normalised/1e-3 normalised/under_root normalised_per_episode
standardised_returns standardised_returns/minus_values rescaled rescaled/uncentred
""".split()  # noqa: SIM905
PLANTED = [*IN_THE_LOOP, *AFTERWARDS, "wrong_gamma", "wrong_lambda"]


def gae(rewards, values, next_values, terminated, truncated, gamma, lam, planted=(), dtype=np.float64):
    """One environment's loop. `planted` holds mistakes as "name" or "name/form"."""

    def has(*names):
        return any(name in planted for name in names)

    def flag(flags, t):
        return 0 <= t < len(flags) and bool(flags[t])

    r, v, v_next = (np.array(each, dtype) for each in (rewards, values, next_values))
    gamma, lam, n = dtype(gamma - 0.07 * has("wrong_gamma")), dtype(lam - 0.15 * has("wrong_lambda")), len(r)
    done = np.logical_or(terminated, truncated)
    if has("flags_swapped"):
        terminated, truncated = truncated, terminated
    if has("rewards_off_by_one", "rewards_off_by_one/behind"):
        r = np.roll(r, -1 if has("rewards_off_by_one") else 1)
    if has("values_off_by_one"):
        v, v_next = v_next, np.append(v_next[1:], dtype(0))
    if has("values_off_by_one/behind"):
        v, v_next = np.append(dtype(0), v[:-1]), v
    plain_returns = has("returns/plain", "standardised_returns", "standardised_returns/minus_values")

    result, carried = np.zeros(n, dtype), dtype(0)
    order = range(n - has("last_row_skipped"))
    for t in order if has("forward_loop", "forward_loop/own_mask") else reversed(order):
        at = t + has("flag_one_step_ahead", "flag_one_step_ahead/done") - has("flag_one_step_behind")
        dead, ended, after = flag(terminated, at), flag(done, at), v_next[t]
        next_row = v[t + 1] if t + 1 < n else v_next[t]
        if has("unmasked_delta/next_row", "no_mask/next_row", "time_limit_ignored", "flag_one_step_ahead/done"):
            after = next_row
        if truncated[t]:
            after = next_row if has("reset_value") else v[t] if has("own_value_at_time_limit") else after
        if has("values_off_by_one/own") or (t == n - 1 and has("last_row_wrong_value")):
            after = v[t]
        if t == n - 1:
            after = 0 if has("last_row_not_bootstrapped") else v[0] if has("last_row_wrong_value/wrapped") else after

        if has("truncation_as_terminal", "flag_one_step_ahead/done"):
            dead = ended
        if has("leaking_sum", "time_limit_ignored"):
            ended = flag(terminated, at)
        if has("unmasked_delta", "unmasked_delta/next_row", "no_mask", "no_mask/next_row"):
            dead = False
        if has("leaking_sum/always", "no_mask", "no_mask/next_row"):
            ended = False
        if has("mask_inverted"):
            dead, ended = not dead, not ended
        if has("sum_masked_early", "sum_masked_early/instead"):
            ended = flag(done, t + 1) or (ended and has("sum_masked_early"))
        if has("masks_out_of_step", "forward_loop"):
            ended = flag(done, t - 1)
        if has("masks_out_of_step/delta"):
            dead = flag(terminated, t + 1)

        delta = r[t] + (0 if dead else after if has("delta_without_gamma") else gamma * after) - v[t]
        decay = lam if has("decay_without_gamma") else gamma * lam
        if plain_returns:
            delta, decay = r[t], gamma
        carried = delta + (0 if ended else decay * carried)
        result[t] = carried = np.trunc(carried) if has("integer_array") else carried
    return _afterwards(result, v, done, has).astype(np.float64)


def _afterwards(result, values, done, has):
    def standardised(x, constant=1e-8, ddof=0):
        return (x - x.mean()) / (x.std(ddof=ddof) + constant)

    forms = {
        "reversed_result": lambda: result[::-1],
        "returns": lambda: result + values,
        "integer_array/at_the_end": lambda: result.astype(int),
        "normalised": lambda: standardised(result, ddof=1),
        "normalised/1e-3": lambda: standardised(result, 1e-3),
        "normalised/under_root": lambda: (result - result.mean()) / np.sqrt(result.var() + 1e-4),
        "normalised_per_episode": lambda: np.concatenate(
            [standardised(part) for part in np.split(result, np.flatnonzero(done[:-1]) + 1)]
        ),
        "standardised_returns": lambda: standardised(result),
        "standardised_returns/minus_values": lambda: standardised(result, ddof=1) - values,
        "rescaled": lambda: -result,
        "rescaled/uncentred": lambda: result * 0.5,
    }
    return next((form() for name, form in forms.items() if has(name)), result)


def play(seed, steps, envs=1, *, revealing=False, time_limits=True):
    """Arrays of [steps, envs]. A revealing rollout starts with both kinds of end, and stops in mid-episode."""
    random = np.random.default_rng(seed)
    values = random.normal(5, 3, (steps + 1, envs)) * random.choice([1, 1, 30])
    rewards = random.normal(size=(steps, envs)) if random.random() < 0.5 else random.integers(0, 2, (steps, envs)) * 1.0
    terminated, truncated = random.random((2, steps, envs)) < random.choice([0, 0.1])
    if revealing:
        terminated[:11], truncated[:11] = np.arange(11)[:, None] == 7, np.arange(11)[:, None] == 3
        terminated[-2:] = truncated[-2:] = False
        rewards[1:3] = [[0.0], [1.0]]
    if not time_limits:
        terminated, truncated = terminated | truncated, np.zeros_like(truncated)
    truncated &= ~terminated
    next_values = np.where(terminated | truncated, random.normal(25, 3, (steps, envs)), values[1:])
    return SimpleNamespace(
        rewards=rewards, values=values[:-1], next_values=next_values, terminated=terminated, truncated=truncated
    )


def advantages(played, gamma, lam, *planted, dtype=np.float64):
    columns = zip(*(each.T for each in vars(played).values()), strict=True)
    return np.column_stack([gae(*env, gamma, lam, planted, dtype) for env in columns])


def as_npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return io.BytesIO(file.getvalue())


def as_csv(digits="", **columns):
    rows = zip(*(np.asarray(column, float).ravel().tolist() for column in columns.values()), strict=True)
    lines = [",".join(columns), *(",".join(format(cell, digits) for cell in row) for row in rows)]
    return io.BytesIO("\n".join(lines).encode())


def first_step_arrays(played, theirs, flags="episode_starts", finals=("last_values", "last_dones")):
    done = played.terminated | played.truncated
    starts = np.vstack([np.zeros_like(done[:1]), done[:-1]])
    arrays = {"rewards": played.rewards, "values": played.values, flags: starts, "advantages": theirs}
    return arrays | dict(zip(finals, (played.next_values[-1], done[-1]), strict=False))


def saved(layout, played, theirs, digits=""):
    """The file, in one of LAYOUTS. Tables are written to `digits`, and arrays as float32."""
    arrays = vars(played) | {"advantages": theirs}
    envs = np.broadcast_to(np.arange(theirs.shape[1]), theirs.shape)
    sb3 = first_step_arrays(played, theirs)
    cleanrl = first_step_arrays(played, theirs, "dones", ("next_value", "next_done"))
    no_finals = first_step_arrays(played, theirs, finals=())

    def npz(arrays):
        return as_npz(**{name: np.asarray(each, np.float32) for name, each in arrays.items()})

    def turned(arrays):
        return {name: each.T for name, each in arrays.items()}

    return {
        "arrays": lambda: npz(arrays),
        "arrays, turned": lambda: npz(turned(arrays)),
        "interleaved": lambda: as_csv(digits, **arrays),
        "stacked": lambda: as_csv(digits, **turned(arrays)),
        "env column": lambda: as_csv(digits, **arrays, env=envs),
        "sb3": lambda: npz(sb3),
        "sb3, turned": lambda: npz(turned(sb3)),
        "sb3, no finals": lambda: npz(no_finals),
        "sb3, after training": lambda: npz(
            sb3 | {name: sb3[name].T.reshape(-1, 1) for name in ("values", "advantages")}
        ),
        "sb3, env column": lambda: as_csv(digits, **no_finals, env=envs),
        "sb3, interleaved": lambda: as_csv(digits, **no_finals),
        "sb3, stacked": lambda: as_csv(digits, **turned(no_finals)),
        "cleanrl": lambda: npz(cleanrl | {"next_value": cleanrl["next_value"][None]}),
        "cleanrl, flattened": lambda: npz(cleanrl | {"advantages": theirs.ravel()}),
    }[layout]()


STEP_LAYOUTS = ["arrays", "arrays, turned", "interleaved", "stacked", "env column"]
FIRST_STEP_LAYOUTS = [
    *("sb3", "sb3, turned", "sb3, no finals", "sb3, after training", "sb3, env column", "sb3, interleaved"),
    *("sb3, stacked", "cleanrl", "cleanrl, flattened"),
]
LAYOUTS = STEP_LAYOUTS + FIRST_STEP_LAYOUTS
