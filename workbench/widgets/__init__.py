"""The parts that labs are made of. They know no science."""

import gzip
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

_RELATIVE_IMPORT = re.compile(r'(?<= from )"\./(\w+\.js)"(?=;$)', re.MULTILINE)
# Whatever a data URL in single quotes can hold as it is. Escaping no more than the rest keeps it short.
_UNESCAPED = ' !"$&()*+,/:;<=>?@[]^`{|}'


def asset(name: str) -> str:
    """The text of a JavaScript or CSS file beside the widgets."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def script(name: str) -> str:
    """A JavaScript module, with each module that it imports written into the import as a data URL.

    anywidget loads a widget's source from a blob URL, against which no relative path resolves.

    Imports must end in ``from "./name.js";`` and form no cycle. A page runs each imported module once, so all its
    widgets share that module's variables. The widget's own file is run again for each instance.
    """
    linked = _RELATIVE_IMPORT.sub(lambda match: f"'{_data_url(match[1])}'", asset(name))
    # Without a name, a stack trace would print the whole URL.
    return f"{linked}//# sourceURL=workbench/{name}"


@cache
def plotly_library() -> bytes:
    """plotly.js, gzipped."""
    source = files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    return gzip.compress(source, compresslevel=3)


def _data_url(name: str) -> str:
    return "data:text/javascript," + quote(script(name), safe=_UNESCAPED)
