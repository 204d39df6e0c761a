"""A room's keys."""

import hashlib
import secrets

_UNMISTAKABLE = "23456789abcdefghjkmnpqrstuvwxyz"
_GROUP = 5


def new_room_key() -> str:
    """Short enough to type from a projector, and one of 8 × 10¹⁴."""
    groups = ("".join(secrets.choice(_UNMISTAKABLE) for _ in range(_GROUP)) for _ in range(2))
    return "-".join(groups)


def new_secret() -> str:
    """One that nobody types. A student's browser makes hers in the same form."""
    return secrets.token_hex(16)


def digest(key: str) -> str:
    """What a key or a secret is known by. Letter case and hyphens make no difference."""
    plain = key.lower().replace("-", "")
    return hashlib.sha256(plain.encode(errors="replace")).hexdigest()


def matches(given: str, key: str) -> bool:
    """Whether that is the key. The time that this takes tells nothing of it."""
    return secrets.compare_digest(digest(given), digest(key))
