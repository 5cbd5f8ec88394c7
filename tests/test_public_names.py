import re
from importlib import import_module
from pathlib import Path

import granny_cv


def test_each_flat_name_is_listed_documented_and_the_one_that_type_checkers_see():
    source = Path(granny_cv.__file__).with_suffix(".pyi").read_text("utf-8")
    typed = {name: module for module, name in re.findall(r"from (granny_cv\.\S+) import (\w+) as", source)}
    assert set(dir(granny_cv)) == {*typed, "__version__"}
    page = (Path(__file__).parents[1] / "docs" / "python-api.md").read_text("utf-8")
    for name, module in typed.items():
        assert getattr(granny_cv, name) is getattr(import_module(module), name)
        assert f"`{name}" in page and f"`{module}`" in page and name in granny_cv.__doc__
