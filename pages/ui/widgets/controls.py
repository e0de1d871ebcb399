"""Streamlit's widgets, bound to settings.

Streamlit's own `bind` would put a choice's translated label in the link, share a name such as `lam` between pages,
and cannot hold a table or the main knob, so every control goes through the visit instead.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from pages.text import Words
from pages.text.digits import AS_GIVEN, cells
from pages.ui.state.settings import SEED, Choice, Choices, Number, Numbers, Scalar, Setting, Switch
from pages.ui.state.values import Changes, Values, with_entry
from pages.ui.state.visit import Shown, Visit

Value = TypeVar("Value")
# What a move changes. It is given the latest values, which on a slow network are newer than the screen.
Effect = Callable[[Values, Any], Changes]
ARMS = "ABCDEFGHIJ"


def next_seed(values: Values) -> int:
    return (values[SEED] + 1) % (SEED.high + 1)


def by_arm(values: Sequence[float], words: Words) -> str:
    return words("comma").join(f"{arm} {each}" for arm, each in zip(ARMS, cells(values, AS_GIVEN), strict=False))


class Controls:
    """Each control draws in the current container, takes its label from `label.<name>`, and returns its value."""

    def __init__(self, visit: Visit, words: Words, values: Values | None = None) -> None:
        self.visit, self.words, self.values = visit, words, values or visit.values
        self.typeable: dict[Setting[Any], str] = {}  # the numbers that have a control here, with their labels

    def __getitem__(self, setting: Setting[Value]) -> Value:
        return self.values[setting]

    def label(self, setting: Setting[Any]) -> str:
        return self.words(f"label.{setting.name}")

    def _bind(self, name: str, value: object, effect: Effect, draw: Callable[..., object]) -> None:
        """Show `value` in the widget that `draw(initial, key=…, on_change=…)` makes.

        A value set from elsewhere gets a new widget. A request already on its way still carries the old widget's
        value, and that must not be taken for a move.
        """
        visit, name = self.visit, f"{self.visit.page}.{name}"
        shown = visit.widgets.get(name)
        if shown is None or shown.value != value:
            shown = visit.widgets[name] = Shown(shown.generation + 1 if shown else 0, value, value)
        key = f"{name}@{shown.generation}"
        if key not in st.session_state:
            shown.initial = value

        def notice() -> None:
            if (new := st.session_state.get(key, shown.value)) != shown.value:
                shown.value = new
                queue()

        queue = visit.later(lambda: visit.change(effect(visit.values, shown.value)))
        draw(shown.initial, key=key, on_change=notice)
        notice()  # a new session has no callback for the move that opened it

    def proxy_slider(self, label: str, number: Number[Scalar], value: Scalar, effect: Effect) -> Scalar:
        """A slider over `number`'s range that stands for something other than one whole setting."""
        digits = "%d" if isinstance(number.default, int) else "%g"
        self._bind(
            f"{number.name}.{number.high}",
            value,
            lambda values, new: effect(values, min(max(round(new, 10), number.low), number.high)),
            lambda initial, **bound: st.slider(label, number.low, number.high, initial, number.step, digits, **bound),
        )
        return value

    def slider(self, setting: Number[Scalar], *, high: Scalar | None = None) -> Scalar:
        """`high` narrows the range to what the other settings allow."""
        if high is None:
            self.typeable[setting] = self.label(setting)
        top = setting.high if high is None else high
        if top == setting.low:
            return top
        number = Number(setting.name, setting.default, setting.low, top, setting.step)
        return self.proxy_slider(self.label(setting), number, min(self[setting], top), lambda _, new: {setting: new})

    def arm_sliders(
        self, setting: Numbers, changed: Callable[[tuple[float, ...], int, float], Sequence[float]] = with_entry
    ) -> tuple[float, ...]:
        """One slider for each arm. `changed` says what moving one does to the list."""
        self.typeable[setting] = self.words(f"label.all_{setting.name}")
        each = setting.each
        for arm, value in enumerate(self[setting]):

            def effect(values: Values, new: float, arm: int = arm) -> Changes:
                old = values[setting]
                return {setting: tuple(map(float, changed(old, arm, new)))} if arm < len(old) else {}

            number = Number(f"{setting.name}{arm}", 0.0, float(each.low), float(each.high), float(each.step))
            self.proxy_slider(self.words(f"label.{setting.name}", arm=ARMS[arm]), number, value, effect)
        return self[setting]

    def toggle(self, setting: Switch, *, forced_on: bool = False) -> bool:
        self._bind(
            setting.name,
            self[setting] or forced_on,
            lambda _, new: {setting: new},
            lambda initial, **bound: st.toggle(self.label(setting), initial, disabled=forced_on, **bound),
        )
        return self[setting] or forced_on

    def _pick(
        self,
        setting: Choice | Choices,
        value: object,
        effect: Effect,
        draw: Callable[..., object],
        among: Sequence[str] = (),
    ) -> None:
        def labelled(initial: object, **bound: Any) -> None:
            names = {"label": self.label(setting), "format_func": lambda id: self.words(f"option.{setting.name}.{id}")}
            draw(initial, options=among or setting.options, **names, **bound)

        # The browser reports the label that was picked, so each language needs a widget of its own.
        self._bind(f"{setting.name}.{self.words.language}", value, effect, labelled)

    def choice(self, setting: Choice, *, labelled: bool = True, among: Sequence[str] = ()) -> str:
        """An empty default means that nothing needs to be chosen. `among` offers only some of the options."""
        look: dict[str, Any] = {"label_visibility": "visible" if labelled else "collapsed", "wrap": True}
        self._pick(
            setting,
            self[setting] if self[setting] in (among or setting.options) else None,
            lambda _, new: {setting: new or setting.default},
            lambda initial, **bound: st.pills(default=initial, required=bool(setting.default), **look, **bound),
            among,
        )
        return self[setting]

    def choices(self, setting: Choices) -> tuple[str, ...]:
        self._pick(
            setting,
            self._in_the_order_picked(setting),
            lambda _, new: {setting: setting.read("_".join(new))} if new else {},
            lambda initial, **bound: st.pills(default=initial, selection_mode="multi", wrap=True, **bound),
        )
        return self[setting]

    def _in_the_order_picked(self, setting: Choices) -> list[str]:
        """The widget's own order is no change, and a new widget would take the keyboard's focus away."""
        shown = self.visit.widgets.get(f"{self.visit.page}.{setting.name}.{self.words.language}")
        return shown.value if shown and set(shown.value) == set(self[setting]) else list(self[setting])

    def menu(self, setting: Choice, *, in_use: bool, also: Changes) -> None:
        """For a long list. Unless `in_use`, it stands empty, so that its last value can be picked again."""

        def draw(initial: str | None, **bound: Any) -> None:
            index = setting.options.index(initial) if initial else None
            st.selectbox(index=index, placeholder=self.words("choose"), filter_mode=None, **bound)

        self._pick(
            setting, self[setting] if in_use else None, lambda _, new: {setting: new, **also} if new else {}, draw
        )

    def menu_button(
        self, name: str, label: str, options: Mapping[str, str], move: Callable[[str], object], **look: Any
    ) -> None:
        """`options` maps ids to their labels."""
        visit, page = self.visit, self.visit.page
        key = f"{page}.{name}.{self.words.language}"

        def picked() -> None:
            if visit.page == page and st.session_state[key]:
                visit.later(partial(move, st.session_state[key]))()

        st.menu_button(label, list(options), key=key, format_func=options.__getitem__, on_click=picked, **look)

    def action(self, name: str, label: str, move: Callable[[], object], *, icon: str = "", **look: Any) -> None:
        key, queue = f"{self.visit.page}.{name}", self.visit.later(move)
        has_callback = key in st.session_state
        pressed = st.button(label, key, on_click=queue, icon=f":material/{icon}:" if icon else None, **look)
        if pressed and not has_callback:
            queue()

    def button(self, name: str, changes: Changes | Callable[[Values], Changes], **look: Any) -> None:
        def move() -> None:
            self.visit.change(changes(self.visit.values) if callable(changes) else changes)

        self.action(name, self.words(name), move, **look)

    def new_seed(self) -> int:
        self.typeable[SEED] = self.label(SEED)
        self.button("new_seed", lambda values: {SEED: next_seed(values)}, icon="casino")
        return self[SEED]
