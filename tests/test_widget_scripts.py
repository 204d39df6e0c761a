"""The widgets' JavaScript modules fit together, as far as can be told without a browser."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest

from workbench import widgets

FOLDER = Path(widgets.__file__).parent
MODULES = sorted(path.name for path in FOLDER.glob("*.js"))


def imports(module):
    """The names that a module takes from each other module."""
    found = re.findall(r'^import \{([^}]*)\} from "\./(\w+\.js)";$', widgets.asset(module), re.MULTILINE)
    return {source: set(re.findall(r"\w+", names)) for names, source in found}


def exports(module):
    return set(re.findall(r"^export (?:async function|function|const|class) (\w+)", widgets.asset(module), re.M))


def reached_from(module):
    return {module}.union(*map(reached_from, imports(module)))


def unlinked(script):
    """The file that a script was made from, after checking the same of all that it holds."""
    source, name = script.rsplit("//# sourceURL=workbench/", 1)

    def relative_path(match):
        assert not set(match[1]) & set("#\\\n\t")  # A URL or a string would not keep these.
        return f'"./{unlinked(unquote(match[1]))}"'

    assert re.sub(r"'data:text/javascript,([^']*)'", relative_path, source) == widgets.asset(name)
    return name


@pytest.mark.parametrize("module", MODULES)
def test_every_import_names_an_export(module):
    assert len(imports(module)) == len(re.findall(r"^import\b", widgets.asset(module), re.MULTILINE))
    for source, names in imports(module).items():
        assert names <= exports(source)


@pytest.mark.parametrize("module", MODULES)
def test_every_export_is_imported(module):
    assert exports(module) == set().union(*(imports(other).get(module, ()) for other in MODULES))


def test_every_module_is_used_by_a_widget_or_a_page():
    python = "".join(path.read_text(encoding="utf-8") for path in FOLDER.glob("*.py"))
    entries = re.findall(r'(?:_esm = |source=)script\("(.*?)"\)', python)
    assert set().union(*map(reached_from, entries)) == set(MODULES)


@pytest.mark.parametrize("module", MODULES)
def test_linking_changes_only_where_imports_come_from(module):
    script = widgets.script(module)
    assert not re.search(r'from "\./', script)
    assert unlinked(script) == module
