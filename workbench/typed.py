"""Numbers as people type them."""

import re

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")


def number(text: str) -> float:
    """A number with a decimal point or a decimal comma.

    Examples
    --------
    >>> number("0,5"), number("−2"), number("∞")
    (0.5, -2.0, inf)
    """
    return float(text.replace(",", ".").replace("−", "-").replace("∞", "inf"))


def count(text: str) -> int | float:
    """A number where a whole one is expected, so that a comma before three digits marks thousands.

    Examples
    --------
    >>> count("1,024"), count("2,0"), count("1,5")
    (1024, 2, 1.5)
    """
    if _THOUSANDS.fullmatch(text.strip()):
        text = text.replace(",", "")
    value = number(text)
    return int(value) if value.is_integer() else value
