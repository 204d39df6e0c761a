"""A parameter, declared once: the declaration gives its check, its help, and in a lab its trait and its control.

@dataclass(frozen=True)
class Blur(Declared):
    width: float = parameter(2.0, "Width (px)", "Of the Gaussian.", limits=(0.0, 50.0), slider=(0.1, 10.0))
"""

import dataclasses
import inspect
import math
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypedDict, TypeVar, Unpack, overload

from workbench import checks

Value = TypeVar("Value")
Check = Callable[[str, Any], object]
"""It is given a parameter's name and value, and returns the value to keep or raises."""

_FIRST_SECTION = re.compile(r"^\w+\n-{3,}$", re.MULTILINE)


class Details(TypedDict, total=False):
    """The optional parts of a `Parameter`."""

    check: Check
    limits: tuple[float, float]
    options: Mapping[str, object]
    slider: tuple[float, float]
    log: bool


@dataclass(frozen=True)
class Parameter:
    """All that is known of one parameter.

    Attributes
    ----------
    label, help
        Its name on the screen, and what it means. The first sentence of the help is the tooltip.
    check, limits, options
        What it may be: whatever a function passes; a number in a range, which is whole if the first limit is;
        or one of some values, by the names that a list shows.
    slider, log
        The ends of its slider, and whether that moves in ratios. Any value within the limits can be typed.
    is_flag, is_optional
        Whether it is true or false, and whether it may be None.
    """

    label: str
    help: str
    check: Check | None = None
    limits: tuple[float, float] | None = None
    options: Mapping[str, object] | None = None
    slider: tuple[float, float] | None = None
    log: bool = False
    is_flag: bool = False
    is_optional: bool = False

    @property
    def tooltip(self) -> str:
        """The first sentence of its help."""
        return self.help.split(". ")[0].removesuffix(".")

    def checked(self, name: str, value: object) -> object:
        """Return the value to keep, or raise."""
        if value is None and self.is_optional:
            return None
        if self.check:
            return self.check(name, value)
        if self.is_flag:
            return checks.flag(name, value)
        if self.options:
            return checks.choice(name, value, map(str, self.options.values()))
        if self.limits:
            low, high = self.limits
            return (
                checks.integer(name, value, low, high)
                if isinstance(low, int)
                else checks.number(name, value, low, high)
            )
        return value

    def described(self) -> str:
        """Its help, with the values that it takes."""
        if self.options and not self.is_flag:
            return f"{self.help} One of {', '.join(f'{value!r}' for value in self.options.values())}."
        if self.limits:
            low, high = (f"{limit:,.12g}" for limit in self.limits)
            return (
                f"{self.help} At least {low}." if self.limits[1] == math.inf else f"{self.help} From {low} to {high}."
            )
        return self.help


def parameter(default: Value, label: str, help: str, **details: Unpack[Details]) -> Value:
    """A field of a `Declared` dataclass. See `Parameter`."""
    declaration = Parameter(label, help, is_flag=isinstance(default, bool), is_optional=default is None, **details)
    return declared_as(declaration, default)


def declared_as(declaration: Parameter, default: Value) -> Value:
    """A field with a declaration that several classes share."""
    # A factory lets the default be an array or a mapping, which dataclasses would otherwise refuse.
    metadata = {"parameter": declaration}
    if type(default).__hash__ is None:
        return field(default_factory=lambda: default, metadata=metadata)
    return field(default=default, metadata=metadata)


def required(label: str, help: str, **details: Unpack[Details]) -> Any:  # noqa: ANN401
    """A `parameter` that has no default."""
    return field(metadata={"parameter": Parameter(label, help, **details)})


def borrowed(owner: type, name: str) -> Any:  # noqa: ANN401
    """A field with the default and the declaration of another class's."""
    original = next(each for each in dataclasses.fields(owner) if each.name == name)
    default = original.default_factory() if callable(original.default_factory) else original.default
    return declared_as(declared(owner)[name], default)


class Derived(Generic[Value]):
    """A parameter that is read from other fields. Whoever changes it sets those."""

    def __init__(self, declaration: Parameter, read: Callable[[Any], Value]) -> None:
        self.declaration = declaration
        self._read = read

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> Value: ...
    def __get__(self, instance: object, owner: type) -> Self | Value:
        return self if instance is None else self._read(instance)


def derived(declaration: Parameter) -> Callable[[Callable[[Any], Value]], Derived[Value]]:
    """Make a method a `Derived` parameter."""
    return lambda read: Derived(declaration, read)


class Declared:
    """The base of a frozen dataclass whose parameters are checked when it is made, and listed in its docstring."""

    _declared: ClassVar[Mapping[str, Parameter]] = {}
    _checked_fields: ClassVar[Mapping[str, Parameter]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        fields: dict[str, Parameter] = {}
        everything: dict[str, Parameter] = {}
        for name, member in vars(cls).items():
            if isinstance(member, Derived):
                everything[name] = member.declaration
            elif isinstance(member, dataclasses.Field) and "parameter" in member.metadata:
                everything[name] = fields[name] = member.metadata["parameter"]
        cls._checked_fields = {**cls._checked_fields, **fields}
        cls._declared = {**cls._declared, **everything}
        cls.__doc__ = documented(cls.__doc__, cls._declared)

    def __post_init__(self) -> None:
        for name, declaration in self._checked_fields.items():
            object.__setattr__(self, name, declaration.checked(name, getattr(self, name)))


def declared(kind: type) -> Mapping[str, Parameter]:
    """The parameters that a class and its bases declare."""
    return kind._declared if issubclass(kind, Declared) else {}


def documented(docstring: str | None, parameters: Mapping[str, Parameter]) -> str | None:
    """A docstring with a section on these parameters, unless it has one of its own."""
    if not docstring or not parameters or re.search(r"Parameters\n\s*---", docstring):
        return docstring
    entries = [
        f"{name}\n{textwrap.fill(declaration.described(), 110, initial_indent='    ', subsequent_indent='    ')}"
        for name, declaration in parameters.items()
    ]
    text = inspect.cleandoc(docstring)
    first_section = _FIRST_SECTION.search(text)
    end = first_section.start() if first_section else len(text)
    section = "\n".join(["Parameters", "----------", *entries])
    return f"{text[:end].rstrip()}\n\n{section}\n\n{text[end:]}".rstrip()
