"""The classifier that a `Learner` uses by default. scikit-learn's takes five times the memory on pixels."""

import numpy as np

from workbench.numerics import Array

_PENALTIES = np.logspace(-1, 7, 33)


class Ridge:
    """Ridge regression of each class's indicator on standardised features. Its penalty is chosen by GCV."""

    def fit(self, features: Array, classes: Array) -> None:
        """It works in the features' own memory, if they are single precision."""
        scaled = np.asarray(features, np.float32)
        means = scaled.mean(axis=0)
        scaled -= means
        spreads = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(scaled))
        spreads[spreads == 0] = 1
        scaled /= spreads
        self._classes, places = np.unique(classes, return_inverse=True)
        targets = np.eye(len(self._classes), dtype=np.float32)[places]
        shares = targets.mean(axis=0)
        self._weights = _solved(scaled, targets - shares) / spreads[:, None]
        self._offsets = shares - means @ self._weights

    def predict(self, features: Array) -> Array:
        """The class with the highest fitted indicator."""
        return self._classes[(features @ self._weights + self._offsets).argmax(axis=1)]


def _solved(features: Array, targets: Array) -> Array:
    """In the space of the trials or of the features, whichever is smaller."""
    trials, count = features.shape
    is_wide = count > trials
    values, vectors = np.linalg.eigh(features @ features.T if is_wide else features.T @ features)
    is_kept = values > 1e-6 * values[-1]
    values = values[is_kept].astype(float)
    vectors = vectors[:, is_kept]
    projections = vectors.T @ (targets if is_wide else features.T @ targets)
    explained = (projections.astype(float) ** 2).sum(axis=1) / (1 if is_wide else values)
    left = _PENALTIES[:, None] / (values + _PENALTIES[:, None])
    residuals = max((targets.astype(float) ** 2).sum() - explained.sum(), 0) + left**2 @ explained
    freedom = trials - 1 - (1 - left).sum(axis=1)
    penalty = _PENALTIES[np.where(freedom > 0.02 * trials, residuals / freedom**2, np.inf).argmin()]
    solution = vectors @ (projections / (values + penalty)[:, None]).astype(np.float32)
    return features.T @ solution if is_wide else solution
