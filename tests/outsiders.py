"""2D strategies that are not among the fit's candidates.

Some of the `OUTSIDERS` are like those that trials are chosen against. None of the `STRANGERS` is: if one comes to
be, move it, and invent another.
"""

import numpy as np


def both_orders(task):
    return np.concatenate([task.templates, task.templates[:, ::-1]])


def lengths(images):
    return np.linalg.norm(np.diff(images, axis=-2), axis=-1)


def centred(images):
    return images - images.mean(axis=-2, keepdims=True)


def triangles(images):
    edges = np.diff(images, axis=-2)
    return edges[..., :-1, 0] * edges[..., 1:, 1] - edges[..., :-1, 1] * edges[..., 1:, 0]


def separations(images):
    first, second = np.triu_indices(images.shape[-2], 1)
    return np.linalg.norm(images[..., first, :] - images[..., second, :], axis=-1)


def blurred(images):
    """Ink along the wire, on a coarse retina."""
    along = np.concatenate([images, (images[..., 1:, :] + images[..., :-1, :]) / 2], axis=-2)
    ink = np.exp(-((along[..., None] - np.linspace(-9, 9, 8)) ** 2) / 8)
    return (ink[..., 0, :].mT @ ink[..., 1, :]).reshape(*images.shape[:-2], -1)


class Matches:
    """Sets some features of the image against those of the templates."""

    def __init__(self, features, pool=np.min, power=2):
        self._features, self._pool, self._power = features, pool, power

    def score(self, task, images):
        errors = np.abs(self._features(images)[..., None, :] - self._features(both_orders(task))) ** self._power
        return -self._pool(errors.sum(axis=-1), axis=-1)


class Rule:
    def __init__(self, rule):
        self.score = rule


def flat(images):
    return images.reshape(*images.shape[:-2], -1)


def closest_similar(task, images):
    """Any turn, size and mirror image of a template."""
    seen, known = centred(images) @ [1, 1j], centred(both_orders(task)) @ [1, 1j]
    known = np.concatenate([known, known.conj()])
    overlaps = np.abs(seen @ known.conj().T) / np.linalg.norm(known, axis=1)
    return overlaps.max(axis=-1) / np.linalg.norm(seen, axis=-1)


def nearest_points(task, images):
    """Each vertex's distance from any vertex of a template, in no order."""
    gaps = np.linalg.norm(images[..., None, :, None, :] - task.templates[:, None], axis=-1)
    return -(gaps.min(axis=-1).sum(axis=-1) + gaps.min(axis=-2).sum(axis=-1)).min(axis=-1)


def within_what_was_seen(task, images):
    """No segment should be longer, or shorter, than it ever was."""
    known = lengths(task.templates)
    orders = np.array([lengths(images), lengths(images)[..., ::-1]])
    return (
        -(np.maximum(orders - known.max(axis=0), 0) + np.maximum(known.min(axis=0) - orders, 0))
        .sum(axis=-1)
        .min(axis=0)
    )


def excess(task, images):
    return separations(images) / separations(task.templates).max(axis=0)


OUTSIDERS = {
    "nothing too long": Rule(lambda task, images: -excess(task, images).max(axis=-1)),
    "total overshoot": Rule(lambda task, images: -(np.maximum(excess(task, images) - 1, 0) ** 2).sum(axis=-1)),
    "city block": Matches(flat, power=1),
    "all templates at once": Matches(flat, np.mean),
    "blurred picture": Matches(blurred),
    "bounding box": Matches(lambda images: np.ptp(images, axis=-2)),
    "one end": Matches(lambda images: flat(centred(images[..., :3, :]))),
    "heights only": Matches(lambda images: images[..., 1]),
    "sorted lengths": Matches(lambda images: np.sort(lengths(images))),
    "typical lengths": Matches(lengths, np.mean),
    "areas of the corners": Matches(lambda images: np.abs(triangles(images))),
    "log distances": Matches(lambda images: np.log(separations(images) + 1), power=1),
    "any similar shape": Rule(closest_similar),
    "nearest points": Rule(nearest_points),
    "within what was seen": Rule(within_what_was_seen),
    "open shapes": Rule(lambda task, images: separations(images).min(axis=-1)),
}


def reaches(images):
    """How far the shape sticks out in each of twelve directions."""
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    return (centred(images) @ np.array([np.cos(angles), np.sin(angles)])).max(axis=-2)


def harmonics(images):
    return np.abs(np.fft.fft(centred(images) @ [1, 1j]))


def third_moments(images):
    x, y = np.moveaxis(centred(images), -1, 0)
    return np.cbrt(np.stack([x**3, x**2 * y, x * y**2, y**3], axis=-1).mean(axis=-2))


def blend_of_two(task, images):
    """The nearest cross-fade of any two templates."""
    known, seen = flat(task.templates), flat(images)[..., None, :]
    blends = np.concatenate([(w * known[:, None] + (1 - w) * known).reshape(-1, known.shape[1]) for w in (0.25, 0.5)])
    return -((seen**2).sum(axis=-1) - 2 * seen[..., 0, :] @ blends.T + (blends**2).sum(axis=-1)).min(axis=-1)


def votes_of_the_parts(task, images):
    """Each segment looks for its like in any template."""
    gaps = np.diff(images, axis=-2)[..., None, :, :] - np.diff(task.templates, axis=-2)
    return -np.linalg.norm(gaps, axis=-1).min(axis=-2).sum(axis=-1)


def like_the_cloud(task, images):
    """A Gaussian fitted to the templates' distances, with its correlations."""
    known = separations(task.templates)
    offsets = separations(images) - known.mean(axis=0)
    return -(offsets @ np.linalg.inv(np.cov(known.T) + 0.5 * np.eye(known.shape[1])) * offsets).sum(axis=-1)


def midpoints(images):
    return (images[..., 1:, :] + images[..., :-1, :]) / 2


def second_nearest(task, images):
    errors = ((separations(images)[..., None, :] - separations(task.templates)) ** 2).sum(axis=-1)
    return -np.sort(errors, axis=-1)[..., 1]


def each_distance_alone(task, images):
    """Each distance looks for its like in any template."""
    return -np.abs(separations(images)[..., None, :] - separations(task.templates)).min(axis=-2).sum(axis=-1)


OUTSIDERS |= {
    "between the midpoints": Matches(lambda images: separations(midpoints(images))),
    "outline": Matches(reaches),
    "harmonics": Matches(harmonics),
    "like the cloud": Rule(like_the_cloud),
}
STRANGERS = {
    "second nearest": Rule(second_nearest),
    "each distance alone": Rule(each_distance_alone),
    "third moments": Matches(third_moments),
    "distances from the middle vertex": Matches(lambda images: np.linalg.norm(images - images[..., 2:3, :], axis=-1)),
    "order of the distances": Matches(lambda images: separations(images).argsort(axis=-1).argsort(axis=-1)),
    "blend of two": Rule(blend_of_two),
    "votes of the parts": Rule(votes_of_the_parts),
}


def choices_of(task, observer, stimuli, internal_sd, runs, rng):
    """People simulated from the observer's scores alone, with 2% of lapses, (runs, trials)."""
    scores = observer.score(task, stimuli + internal_sd * rng.standard_normal((runs, *stimuli.shape)))
    lead = scores[..., 1] - scores[..., 0]
    guesses = (lead == 0) | (rng.random(lead.shape) < 0.02)
    return np.where(guesses, rng.integers(2, size=lead.shape), lead > 0).astype(int)
