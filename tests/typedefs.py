"""`python -m tests.typedefs` writes the JSDoc types of a reply, from its Python types."""

from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Annotated, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from lsq_ui.page import reply_types
from lsq_ui.server.serving import ASSETS

FILE = ASSETS / "js" / "reply.js"
HEAD = "// Written by `python -m tests.typedefs` from lsq_ui/page/reply_types.py.\n"
SIMPLE = {str: "string", bool: "boolean", int: "number", float: "number", NoneType: "null"}


def jsdoc(kind):
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return f'import("./types").{parts[1]}'
    if origin is NotRequired:
        return jsdoc(parts[0])
    if origin in (Union, UnionType):
        return " | ".join(map(jsdoc, parts))
    if origin is list:
        return f"{jsdoc(parts[0])}[]"
    if origin is tuple:
        return f"[{', '.join(map(jsdoc, parts))}]"
    if origin is dict:
        return f"Record<{', '.join(map(jsdoc, parts))}>"
    if is_dataclass(kind):  # the scripts get these as components
        return "unknown"
    return kind.__name__ if is_typeddict(kind) else SIMPLE[kind]


def typedef(kind):
    lines = [kind.__doc__, f"@typedef {{object}} {kind.__name__}"]
    for name, field in get_type_hints(kind, include_extras=True).items():
        lines.append(
            f"@property {{{jsdoc(field)}}} {name if name in kind.__required_keys__ else f'[{name}]'}"
        )
    return "/**\n" + "".join(f" * {line}\n" for line in lines) + " */\n"


def typedefs():
    kinds = [each for each in vars(reply_types).values() if is_typeddict(each)]
    return "\n".join([HEAD, *map(typedef, kinds), "export {};\n"])


if __name__ == "__main__":
    FILE.write_text(typedefs(), encoding="utf-8")
