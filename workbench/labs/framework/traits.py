"""A lab's parameters as its traits and its arguments."""

import dataclasses
import inspect
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import traitlets

from workbench.labs.framework.displays import same
from workbench.parameters import Parameter

if TYPE_CHECKING:
    from workbench.labs.framework.lab import Lab


class _Unshown:
    def __repr__(self) -> str:
        return "..."


_UNSHOWN = _Unshown()


class Mirror(traitlets.Any):
    """A trait that shows a parameter of the lab's settings. Setting it is an `update`."""

    def set(self, lab: "Lab[Any]", value: object) -> None:  # type: ignore[override]
        if not same(value, self.get(lab)):
            lab.update(**{str(self.name): value})

    def mirror(self, lab: "Lab[Any]", value: object) -> None:
        """Take a value that is already checked, and notify observers if it is new."""
        if not same(value, self.get(lab)):
            super().set(lab, value)


def add_mirrors(lab_class: type, parameters: Mapping[str, Parameter]) -> None:
    """Give a class that is being defined a trait for each parameter."""
    for name, declaration in parameters.items():
        trait = Mirror(help=declaration.described())
        trait.class_init(lab_class, name)
        setattr(lab_class, name, trait)


def signature_of(lab_class: type, settings_type: type, parameters: Mapping[str, Parameter]) -> inspect.Signature:
    """What ``help`` shows in place of ``**parameters``. A default that is not a plain value is an ellipsis."""
    _self, *own = inspect.signature(lab_class.__init__).parameters.values()  # type: ignore[misc]
    named = {each.name: each.replace(annotation=each.empty) for each in own if each.kind is not each.VAR_KEYWORD}
    defaults = {field.name: field.default for field in dataclasses.fields(settings_type)}
    for name in parameters:
        default = defaults.get(name, _UNSHOWN)
        shown = default if default is None or isinstance(default, str | int | float) else _UNSHOWN
        named.setdefault(name, inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=shown))
    return inspect.Signature(list(named.values()))
