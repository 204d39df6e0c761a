"""What a check prints."""

import textwrap

_WIDTH = 96


def say(text: str) -> None:
    """Print it in lines that a notebook need not break inside a word."""
    for line in text.splitlines():
        print(textwrap.fill(line, _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False))
