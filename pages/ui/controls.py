"""Streamlit's widgets, tied to settings.

Streamlit's own `bind` would put a choice's translated label in the link, share a name such as `lam` between pages,
and cannot hold a table or the main knob, so every control goes through the visit instead.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from ..text import Words
from ..text.filling import as_text
from .lesson import Changes
from .settings import SEED, Choice, Choices, Number, Numbers, Scalar, Setting, Switch
from .state import Visit

Value = TypeVar("Value")
ARMS = "ABCDEFGHIJ"


class Controls:
    """Each control draws in the current container, takes its label from `label.<name>`, and returns its value."""

    def __init__(self, visit: Visit, words: Words) -> None:
        self.visit, self.words = visit, words

    def __getitem__(self, setting: Setting[Value]) -> Value:
        return self.visit.values[setting]

    def label(self, setting: Setting[Any]) -> str:
        return self.words(f"label.{setting.name}")

    def tied(self, name: str, value: object, changes: Callable[[Any], Changes]) -> dict[str, Any]:
        """The arguments that make a widget show `value` and apply `changes(new value)`."""
        key = f"{self.visit.page}.{name}"
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value
        return {"key": key, "on_change": lambda: self.visit.change(changes(st.session_state[key]))}

    def slide(self, label: str, number: Number[Scalar], value: Scalar, changes: Callable[[Scalar], Changes]) -> Scalar:
        """A slider over `number`'s range that may stand for something other than one setting."""
        tie = self.tied(number.name, value, lambda new: changes(min(max(round(new, 10), number.low), number.high)))
        shown = "%d" if isinstance(number.default, int) else "%g"
        st.slider(label, number.low, number.high, number.default, number.step, shown, **tie)
        return value

    def slider(self, setting: Number[Scalar], *, high: Scalar | None = None) -> Scalar:
        """`high` narrows the range to what the other settings allow."""
        top = setting.high if high is None else high
        if top == setting.low:
            return top
        number = Number(setting.name, min(setting.default, top), setting.low, top, setting.step)
        return self.slide(self.label(setting), number, min(self[setting], top), lambda new: {setting: new})

    def arm_sliders(
        self, setting: Numbers, changed: Callable[[Sequence[float], int, float], Sequence[float]] | None = None
    ) -> tuple[float, ...]:
        """One slider for each arm. `changed` says what moving one does to the others."""
        each = setting.each
        for arm, value in enumerate(self[setting]):

            def changes(new: float, arm: int = arm) -> Changes:
                old = self[setting]
                if arm >= len(old):  # this slider went in the same move that removed its arm
                    return {}
                values = changed(old, arm, new) if changed else (*old[:arm], new, *old[arm + 1 :])
                return {setting: tuple(map(float, values))}

            default = setting.default[min(arm, len(setting.default) - 1)]
            number = Number(f"{setting.name}{arm}", default, float(each.low), float(each.high), float(each.step))
            self.slide(self.words(f"label.{setting.name}", arm=ARMS[arm]), number, value, changes)
        return self[setting]

    def typed(self, setting: Number[float]) -> float:
        """For a number that has to be exact. One out of range stays in the box, beside a message."""
        refused = st.session_state.setdefault(f"{self.visit.page}.refused.{self.visit.resets}", {})

        def changes(new: float | None) -> Changes:
            try:
                value = setting.read(str(new and round(new, 10)))
            except ValueError:
                refused[setting.name] = new
                return {}
            refused.pop(setting.name, None)
            return {setting: value}

        shown = refused.get(setting.name, self[setting])
        tie = self.tied(setting.name, shown, changes)
        st.number_input(self.label(setting), value=setting.default, step=setting.step, format="%g", **tie)
        if setting.name in refused:
            wanted = setting.expected(self.words)
            st.error(self.words("bad_number", typed=as_text(shown), wanted=wanted, kept=self[setting]))
        return self[setting]

    def toggle(self, setting: Switch) -> bool:
        tie = self.tied(setting.name, self[setting], lambda new: {setting: new})
        st.toggle(self.label(setting), setting.default, **tie)
        return self[setting]

    def _options(self, setting: Choice | Choices, value: object, changes: Callable[[Any], Changes]) -> dict[str, Any]:
        # The browser reports the label that was picked, so each language needs a widget of its own.
        return self.tied(f"{setting.name}.{self.words.language}", value, changes) | {
            "label": self.label(setting),
            "options": setting.options,
            "format_func": lambda option: self.words(f"option.{setting.name}.{option}"),
        }

    def choice(self, setting: Choice, *, labelled: bool = True) -> str:
        """An empty default means that nothing needs to be chosen."""
        arguments = self._options(setting, self[setting] or None, lambda new: {setting: new or setting.default})
        st.pills(
            **arguments,
            default=setting.default or None,
            required=bool(setting.default),
            label_visibility="visible" if labelled else "collapsed",
            wrap=True,
        )
        return self[setting]

    def menu(self, setting: Choice, *, shown: bool, on_pick: Callable[[], None]) -> None:
        """For a long list. Unless `shown`, it stands empty, so that its last value can be picked again."""

        def changes(new: str | None) -> Changes:
            on_pick()
            return {setting: new or self[setting]}

        arguments = self._options(setting, self[setting] if shown else None, changes)
        st.selectbox(**arguments, index=None, placeholder=self.words("choose"), filter_mode=None)

    def choices(self, setting: Choices) -> tuple[str, ...]:
        def changes(new: list[str]) -> Changes:
            return {setting: setting.read("_".join(new))} if new else {}

        st.pills(**self._options(setting, list(self[setting]), changes), selection_mode="multi", wrap=True)
        return self[setting]

    def button(self, key: str, changes: Changes, *, icon: str | None = None, disabled: bool = False) -> None:
        st.button(
            self.words(key),
            key=f"{self.visit.page}.{key}",
            on_click=self.visit.change,
            args=(changes,),
            icon=icon and f":material/{icon}:",
            disabled=disabled,
        )

    def new_seed(self) -> int:
        self.button("new_seed", {SEED: (self[SEED] + 1) % (SEED.high + 1)}, icon="casino")
        return self[SEED]

    def more(self) -> Any:
        return st.expander(self.words("more"))
