"""Write the page's types from the server's views.

python -m scripts.make_view_types
"""

from __future__ import annotations

import json
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from msgspec import inspect

from granny_cv.web import views
from granny_cv.web.views.parts import Part

TYPES = Path(views.__file__).parents[1] / "static" / "js" / "view.d.ts"
_PLAIN: dict[type[inspect.Type], str] = {
    inspect.StrType: "string",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
}


def view_types() -> str:
    declared: dict[str, str] = {}
    for module in iter_modules(views.__path__):
        for one in vars(import_module(f"{views.__name__}.{module.name}")).values():
            if isinstance(one, type) and issubclass(one, Part) and one is not Part:
                _typescript(inspect.type_info(one), declared)
    interfaces = (declared[name] for name in sorted(declared))
    return "// Written by `python -m scripts.make_view_types`.\n\n" + "\n".join(interfaces)


def _typescript(kind: inspect.Type, declared: dict[str, str]) -> str:
    match kind:
        case inspect.StructType() | inspect.DataclassType():
            name = kind.cls.__name__
            if name not in declared:
                fields = "".join(
                    f"  {one.encode_name}: {_typescript(one.type, declared)};\n" for one in kind.fields
                )
                declared[name] = f"export interface {name} {{\n{fields}}}\n"
            return name
        case inspect.UnionType():
            return " | ".join(_typescript(one, declared) for one in kind.types)
        case inspect.LiteralType():
            return " | ".join(map(json.dumps, kind.values))
        case inspect.EnumType():
            return " | ".join(json.dumps(member.value) for member in kind.cls)
        case inspect.ListType() | inspect.VarTupleType():
            return f"Array<{_typescript(kind.item_type, declared)}>"
        case inspect.TupleType():
            return f"[{', '.join(_typescript(one, declared) for one in kind.item_types)}]"
        case inspect.DictType():
            return f"Record<string, {_typescript(kind.value_type, declared)}>"
    return _PLAIN[type(kind)]


if __name__ == "__main__":
    TYPES.write_text(view_types(), encoding="utf-8")
