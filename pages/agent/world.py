"""The grid world as a drawing: each cell's arrows and values, and the agent on its way."""

import numpy as np

from core import actor_critic, gridworld
from core.common.estimates import sign
from pages.text.digits import cells
from pages.ui.charts.marks import Tone
from pages.ui.screen import Screen
from pages.ui.widgets.live import Live, attributes

SIDE = 100  # of a cell, in the drawing's units
COLUMN, ROW = np.divmod(np.arange(gridworld.CELLS), gridworld.COLUMNS)[::-1]
X, Y = SIDE * COLUMN, SIDE * (gridworld.ROWS - 1 - ROW)  # each cell's top left corner
CENTRE = 50, 49
ARROW = "M-2.5 0V-13H-8L0-25 8-13H2.5V0z"
EDGES = '<rect class="edge" width="100" height="100"/><path class="edge strip" d="M0 75H100"/>'
WALL = '<rect class="wall" width="100" height="100"/>'
WORST_SHOWN = -99.0


class Moves:
    """What the player steps through: each episode's start, as move 0, and then its moves."""

    def __init__(self, film: actor_critic.Film) -> None:
        lengths = np.bincount(film.updates)
        firsts = lengths.cumsum() - lengths
        self.per_episode = lengths + 1
        row = np.insert(np.arange(len(film.updates)), firsts, firsts)  # a start borrows its first move's row
        self.number = np.concatenate([np.arange(count) for count in self.per_episode])
        self.states, self.actions, self.deltas = film.states[row], film.actions[row], film.deltas[row]
        self.next_states = np.where(self.number > 0, film.next_states[row], gridworld.START)
        guesses = (film.guesses[film.updates[row], cell] for cell in (self.next_states, self.states))
        self.terms = (film.rewards[row], *guesses)


def draw_world(screen: Screen, film: actor_critic.Film, moves: Moves, deltas: np.ndarray) -> None:
    live, words = Live(), screen.words
    fixed = {
        gridworld.GOAL: _end("green", "+1", words("goal")),
        gridworld.PIT: _end("orange", "−1", words("pit")),
        gridworld.WALL: f'{WALL}<text class="name" x="50" y="55">{words("wall")}</text>',
    }
    squares = (
        f'<g transform="translate({X[cell]} {Y[cell]})"'
        + (f">{fixed[cell]}</g>" if cell in fixed else f" {_open_cell(live, film, cell)}></g>")
        for cell in range(gridworld.CELLS)
    )
    key = f'<text class="key" x="200" y="317">{words("key")}</text>'
    named = attributes(viewBox=f"-1 -1 {X.max() + SIDE + 2} {Y.max() + SIDE + 22}", aria_label=words("alt.world"))
    markup = (
        f'<svg class="world" role="img" {named}>{"".join(squares)}{key}<g {_walker(live, moves, deltas)}></g></svg>'
    )
    screen.draw("world", markup, live)


def _end(tone: Tone, payoff: str, name: str) -> str:
    return (
        f'<rect class="end {tone}" width="100" height="100"/>'
        f'<text class="payoff" x="50" y="56">{payoff}</text><text class="name" x="50" y="82">{name}</text>'
    )


def _open_cell(live: Live, film: actor_critic.Film, cell: int) -> str:
    """An arrow's area is its chance. Green is good and orange is bad, the more so the stronger."""
    values: dict[str, object] = {f"size{way}": np.sqrt(film.policies[:, cell, way]) for way in range(4)}
    markup = ""
    for name, numbers, box in (("guess", film.guesses, 'height="75"'), ("exact", film.values, 'y="75" height="25"')):
        value = numbers[:, cell]
        values |= {
            name: np.where(value < WORST_SHOWN, f"&lt; {cells(WORST_SHOWN)}", cells(value, ".2f")),
            f"{name}_tone": np.where(value > 0, "green", "orange"),
            f"{name}_strength": (45 * np.minimum(np.abs(value), 1)).astype(int),
        }
        markup += f'<rect class="{{{name}_tone}}" width="100" {box} fill-opacity="{{{name}_strength}}%"/>'
    arrows = (
        f'<path d="{ARROW}" transform="translate{CENTRE} rotate({90 * way}) translate(0 -3) scale({{size{way}:.2f}})"/>'
        for way in range(4)
    )
    numbers_shown = '<text class="guess" x="50" y="19">{guess}</text><text x="50" y="94">{exact}</text>'
    return live.slot([f"{markup}{EDGES}{''.join(arrows)}{numbers_shown}"], 0, values)


def _walker(live: Live, moves: Moves, deltas: np.ndarray) -> str:
    """The agent glides from the cell that it left, and that move's δ appears there."""
    agent = (
        '<g class="agent" style="--from:{x}00px,{y}00px;--to:{next_x}00px,{next_y}00px">'
        '<circle cx="17" cy="49" r="14"/><path d="M12 43v6M22 43v6M11 54q6 5 12 0"/></g>'
    )
    badge = (
        '<g class="badge TONE" transform="translate({x}00 {y}00)">'
        '<rect x="31" y="35" width="68" height="28" rx="9"/><text x="65" y="55" textLength="60" '
        'lengthAdjust="spacingAndGlyphs">δ {delta}</text></g>'
    )
    wordings = [agent, *(badge.replace("TONE", tone) + agent for tone in ("orange", "gray", "green"))]
    places = {
        "x": X[moves.states],
        "y": Y[moves.states],
        "next_x": X[moves.next_states],
        "next_y": Y[moves.next_states],
    }
    values = {name: each // SIDE for name, each in places.items()} | {"delta": deltas}
    return live.slot(wordings, (2 + sign(moves.deltas)) * (moves.number > 0), values, by_part=True)
