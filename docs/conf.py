"""How Sphinx builds the manual and the reference: ``make docs``."""

from sphinx.application import Sphinx
from traitlets import TraitType

import workbench

project = "Ideal Observer Workbench"
release = workbench.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx.ext.napoleon"]
myst_heading_anchors = 3
default_role = "code"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
napoleon_use_ivar = True

html_theme = "furo"
html_title = project
html_show_copyright = False
html_show_sourcelink = False


def setup(app: Sphinx) -> None:
    """A lab's traits are its arguments, which are listed already."""
    app.connect("autodoc-skip-member", lambda _app, _kind, _name, member, *_: isinstance(member, TraitType) or None)
