"""Records as JSON, and back. A field such as offer_id has the key offerId."""

import json
import re
import types
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Self, get_args, get_origin, get_type_hints

Amount = Decimal | int | str
Time = datetime | date | str


@dataclass(frozen=True, repr=False)
class Record:
    """An object in a message."""

    #: The JSON that it was read from, with any keys that this version does not know.
    raw: Mapping[str, Any] = field(default_factory=dict, kw_only=True, repr=False, compare=False)

    def __repr__(self) -> str:
        # Most fields are optional, so those that have their default are left out.
        own = [f for f in fields(self) if f.repr and getattr(self, f.name) != f.default]
        return f"{type(self).__name__}({', '.join(f'{f.name}={getattr(self, f.name)!r}' for f in own)})"

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Read what the market has sent."""
        known = {name: _read(kind, data[key]) for name, key, kind in _layout(cls) if data.get(key) is not None}
        return cls(**known, raw=data)


_layouts: dict[type[Record], list[tuple[str, str, Any]]] = {}


def _layout(record: type[Record]) -> list[tuple[str, str, Any]]:
    """Return the name, key and type of each field."""
    if record not in _layouts:
        kinds, own = get_type_hints(record), [f for f in fields(record) if f.name != "raw"]
        _layouts[record] = [(f.name, f.metadata.get("key", key_of(f.name)), kinds[f.name]) for f in own]
    return _layouts[record]


def key_of(name: str) -> str:
    """Return the JSON key for a name in Python."""
    return re.sub(r"_(\w?)", lambda letter: letter[1].upper(), name)


def _read(kind: Any, value: Any) -> Any:
    if isinstance(kind, types.UnionType):
        return _read(get_args(kind)[0], value)  # every union here is "X | None"
    if get_origin(kind) is not None:
        return tuple(_read(get_args(kind)[0], element) for element in value)
    if kind is Decimal:
        return Decimal("Infinity" if value == "unlimited" else value)
    if kind is datetime:
        return datetime.fromisoformat(value)
    return kind.from_json(value) if issubclass(kind, Record) else value


def given(**values: Any) -> dict[str, Any]:
    """Return the values that are not None, under their JSON keys."""
    return {key_of(name): value for name, value in values.items() if value is not None}


def encode(value: Any) -> bytes:
    """Return the JSON of a value that may hold records, amounts and times."""
    return json.dumps(value, default=_plain, ensure_ascii=False, allow_nan=False).encode()


def _plain(value: Any) -> Any:
    if isinstance(value, Record):
        members = {key: getattr(value, name) for name, key, _ in _layout(type(value))}
        return {key: member for key, member in members.items() if member not in (None, ())}
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.0f}s"
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a {type(value).__name__} cannot be part of a message")
