"""The values of a page's settings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .settings import Setting

Value = TypeVar("Value")
Changes = Mapping[Setting[Any], Any]


@dataclass(frozen=True)
class Values:
    """Only those that differ from their default are held."""

    changed: dict[Setting[Any], Any] = field(default_factory=dict)

    def __getitem__(self, setting: Setting[Value]) -> Value:
        return self.changed.get(setting, setting.default)

    def with_changes(self, changes: Changes) -> Values:
        merged = self.changed | dict(changes)
        return Values({setting: value for setting, value in merged.items() if value != setting.default})

    def without(self, *settings: Setting[Any]) -> Values:
        return self.with_changes({setting: setting.default for setting in settings})

    def query(self) -> dict[str, str]:
        return {setting.name: setting.write(value) for setting, value in self.changed.items()}


def with_entry(entries: tuple[float, ...], index: int, value: float) -> tuple[float, ...]:
    return (*entries[:index], value, *entries[index + 1 :])
