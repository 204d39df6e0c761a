"""The pixel ideal's threshold in NumPy: the noise meets the templates once, by BLAS or FFTs, for all levels."""

import numpy as np
from scipy import fft


def threshold(images, criterion, shifts=0, trials=2000, seed=0):
    """The SNR for one image a class, (k, h, w). Shifts wrap round."""
    rng = np.random.default_rng(seed)
    images = images.astype(np.float32)
    energies = (images**2).sum(axis=(1, 2))
    shown = rng.integers(len(images), size=trials)
    signal, noise = _moved(images, shown, shifts, rng) if shifts else _unmoved(images, shown, rng)
    signal -= energies[:, None] / 2
    low, high = np.log([1e-2, 1e4])
    for _ in range(12):
        middle = (low + high) / 2
        gain = np.float32(np.sqrt(np.exp(middle) / energies.mean()))
        logs = gain * (gain * signal + noise)
        likelihoods = np.exp(logs - logs.max(axis=(1, 2), keepdims=True)).sum(axis=2)
        if np.mean(likelihoods.argmax(axis=1) == shown) >= criterion:
            high = middle
        else:
            low = middle
    return float(np.exp((low + high) / 2))


def _unmoved(images, shown, rng):
    flat = images.reshape(len(images), -1)
    parts = np.array_split(shown, 1 + len(shown) // 500)
    noise = np.concatenate([rng.standard_normal((len(part), flat.shape[1]), np.float32) @ flat.T for part in parts])
    return (flat @ flat.T)[shown, :, None], noise[..., None]


def _moved(images, shown, shifts, rng):
    shape = images.shape[1:]
    spectra = fft.rfft2(images)
    between = fft.irfft2(spectra[:, None] * spectra.conj(), shape)
    offsets = np.arange(-shifts, shifts + 1)
    signal, noise = np.empty((2, len(shown), len(images), len(offsets), len(offsets)), np.float32)
    for trial, index in enumerate(shown):
        down, across = rng.choice(offsets, 2)
        signal[trial] = between[index][:, offsets[:, None] - down, offsets - across]
        products = fft.irfft2(fft.rfft2(rng.standard_normal(shape, np.float32)) * spectra.conj(), shape)
        noise[trial] = products[:, offsets[:, None], offsets]
    return signal.reshape(len(shown), len(images), -1), noise.reshape(len(shown), len(images), -1)
