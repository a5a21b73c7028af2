"""The reader's options as the page sends them and as the store keeps them. Both follow `ReadOptions`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from typing import Any, get_type_hints
from urllib.parse import parse_qsl, urlencode

from pydantic import TypeAdapter, ValidationError

from lsq_core import InputError, ReadOptions

_TYPES = {name: TypeAdapter(kind) for name, kind in get_type_hints(ReadOptions).items()}
_DEFAULTS = {each.name: getattr(ReadOptions(), each.name) for each in fields(ReadOptions)}


def with_changes(options: ReadOptions, texts: Mapping[str, str]) -> ReadOptions:
    """A blank text restores an option's default, and the items of a tuple are separated by commas."""
    # What suited one sheet says nothing about another.
    kept = {} if "sheet" in texts else vars(options)
    return ReadOptions(**kept | {name: _parsed(name, text) for name, text in texts.items()})


def as_text(options: ReadOptions) -> str:
    """The options that are set, as a query string."""
    texts = {
        name: ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        for name, value in sorted(vars(options).items())
        if value != _DEFAULTS[name]
    }
    return urlencode(texts, safe=",")


def from_text(text: str) -> ReadOptions:
    return with_changes(ReadOptions(), dict(parse_qsl(text)))


def from_stored(values: Mapping[str, Any]) -> ReadOptions:
    """JSON has no tuples, so each value is given its type again."""
    return ReadOptions(**{name: _TYPES[name].validate_python(value) for name, value in values.items()})


def _parsed(name: str, text: str) -> Any:
    if name not in _DEFAULTS:
        raise InputError("There is no such way of reading a file.")
    if not text.strip():
        return _DEFAULTS[name]
    for form in (text, [item for item in text.split(",") if item.strip()]):
        with suppress(ValidationError):
            return _TYPES[name].validate_python(form)
    raise InputError(f"“{text[:30]}” cannot be the {name.replace('_', ' ')}.")
