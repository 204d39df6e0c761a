"""2D strategies that are not among the fit's candidates.

The choice of trials was developed with the `OUTSIDERS` in view, and not the `STRANGERS`. If one of those comes to
shape it, move it, and invent another.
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


def second_nearest(task, images):
    errors = ((separations(images)[..., None, :] - separations(task.templates)) ** 2).sum(axis=-1)
    return -np.sort(errors, axis=-1)[..., 1]


def each_distance_alone(task, images):
    """Each distance looks for its like in any template."""
    return -np.abs(separations(images)[..., None, :] - separations(task.templates)).min(axis=-2).sum(axis=-1)


OUTSIDERS |= {
    "outline": Matches(reaches),
    "like the cloud": Rule(like_the_cloud),
    "second nearest": Rule(second_nearest),
    "each distance alone": Rule(each_distance_alone),
    "third moments": Matches(third_moments),
    "distances from the middle vertex": Matches(lambda images: np.linalg.norm(images - images[..., 2:3, :], axis=-1)),
    "order of the distances": Matches(lambda images: separations(images).argsort(axis=-1).argsort(axis=-1)),
    "blend of two": Rule(blend_of_two),
    "votes of the parts": Rule(votes_of_the_parts),
}


def enclosed_area(images):
    following = np.roll(images, 1, axis=-2)
    return np.sqrt(np.abs((images[..., 0] * following[..., 1] - images[..., 1] * following[..., 0]).sum(-1)))[..., None]


def heights_over_the_chord(images):
    """In a frame that runs from one end to the other."""
    points = images @ [1, 1j]
    chord = points[..., -1:] - points[..., :1]
    aligned = (points - points[..., :1]) * chord.conj() / (np.abs(chord) + 1e-9)
    return np.concatenate([aligned.real, np.abs(aligned.imag)], axis=-1)


def orientation_histogram(images):
    edges = np.diff(images, axis=-2) @ [1, 1j]
    tuning = np.cos(np.angle(edges)[..., None] - np.linspace(0, np.pi, 6, endpoint=False)) ** 4
    return (np.abs(edges)[..., None] * tuning).sum(axis=-2)


def worst_vertex(task, images):
    return -np.linalg.norm(images[..., None, :, :] - both_orders(task), axis=-1).max(axis=-1).min(axis=-1)


def halves_apart(task, images):
    """Each half of the wire looks for its like in any template."""
    half = Matches(lambda part: separations(part[..., :3, :]))
    return half.score(task, images) + half.score(task, images[..., ::-1, :])


def correlation_of_distances(task, images):
    seen, known = (each - each.mean(-1, keepdims=True) for each in map(separations, (images, both_orders(task))))
    return (seen @ known.T / np.linalg.norm(known, axis=-1)).max(axis=-1) / np.linalg.norm(seen, axis=-1)


def exemplars(task, images):
    """Summed similarity, which falls exponentially."""
    gaps = np.abs(separations(images)[..., None, :] - separations(both_orders(task))).sum(axis=-1)
    return np.exp(-gaps / 4).sum(axis=-1)


OUTSIDERS["orientation histogram"] = Matches(orientation_histogram)
STRANGERS = {
    "enclosed area": Matches(enclosed_area),
    "heights over the chord": Matches(heights_over_the_chord),
    "convex outline": Matches(lambda images: reaches(images).sum(axis=-1, keepdims=True)),
    "quadrants": Matches(lambda images: np.tanh(centred(images) / 2).reshape(*images.shape[:-2], -1)),
    "slopes": Matches(lambda images: np.abs(flat(np.diff(images, axis=-2)))),
    "worst vertex": Rule(worst_vertex),
    "halves apart": Rule(halves_apart),
    "correlation of distances": Rule(correlation_of_distances),
    "exemplars": Rule(exemplars),
    "ratios of neighbours": Matches(lambda images: np.diff(np.log(lengths(images) + 0.5))),
    "nearest neighbours": Matches(
        lambda images: np.sort(np.linalg.norm(images[..., None, :] - images[..., None, :, :], axis=-1))[..., 1]
    ),
    "three favourite views": Rule(
        lambda task, images: (
            -((separations(images)[..., None, :] - separations(task.templates[:3])) ** 2).sum(-1).min(-1)
        )
    ),
}


def choices_of(task, observer, stimuli, internal_sd, runs, rng):
    """People simulated from the observer's scores alone, with 2% of lapses, (runs, trials)."""
    scores = observer.score(task, stimuli + internal_sd * rng.standard_normal((runs, *stimuli.shape)))
    lead = scores[..., 1] - scores[..., 0]
    guesses = (lead == 0) | (rng.random(lead.shape) < 0.02)
    return np.where(guesses, rng.integers(2, size=lead.shape), lead > 0).astype(int)
