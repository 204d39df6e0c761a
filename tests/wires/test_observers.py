import numpy as np
import pytest
import twins
from scipy import special
from scipy.spatial.transform import Rotation

import workbench as wb
from workbench.wires.observers import sphere_integral
from workbench.wires.observers.protocol import dimensions
from workbench.wires.trials import Trials
from workbench.wires.views import turned
from workbench.wires.wire import KINDS

SCORERS = [
    wb.AffineIdeal(0.1, 6),
    wb.Ideal2D2D(),
    wb.Ideal3D2D(),
    wb.Ideal3D3D(),
    wb.AffineNearestNeighbor(),
    wb.AffineNearestNeighbor("sum", transform="stimulus"),
    wb.GRBF(1.5),
    wb.GRBF(1.5, rotations=False),
    wb.RecognitionPolynomial("two-way"),
    wb.LinearCombination(),
    wb.NearestView(),
    wb.NoMemory(),
]


def stimuli(task, count=6, sd=0.5, dimensions=2, seed=0):
    return Trials(task, None, count, seed).distractors(sd, dimensions)


@pytest.mark.parametrize("seed", range(12))
def test_affine_ideal_is_a_mixture_of_multivariate_normals(seed):
    rng = np.random.default_rng(seed)
    wire = wb.Wire.random(KINDS[seed % 4], seed, n_vertices=int(rng.integers(4, 13)))
    task = wb.WireTask(wire, learned_views=Rotation.random(int(rng.integers(1, 4)), rng=rng))
    gamma, m, sigma = 10 ** rng.uniform(-2, 1.5) * (seed > 0), int(rng.integers(1, 40)), 10 ** rng.uniform(-1.3, 0.3)
    images = stimuli(task, 20)
    expected = twins.affine_ideal(task.templates, images, gamma, m, sigma)
    np.testing.assert_allclose(wb.AffineIdeal(gamma, m, sigma).score(task, images), expected, rtol=1e-6)


def test_a_flat_prior_is_the_limit_up_to_a_constant(task):
    flat, wide = (wb.AffineIdeal(gamma).score(task, stimuli(task)) for gamma in (np.inf, 1000))
    assert np.ptp(flat - wide) < 1e-4


@pytest.mark.parametrize("gamma", [0, 0.01, 100, np.inf])
@pytest.mark.parametrize("sigma", [0.02, 3])
def test_an_edge_on_v_has_finite_and_right_scores(gamma, sigma):
    task = wb.WireTask(wb.Wire([[-6, 8, 0], [-3, 4, 0], [0, 0, 0], [3, 4, 0], [6, 8, 0]]))
    task = wb.WireTask(task.wire, learned_views=Rotation.from_euler("x", [[0], [90]], degrees=True))
    images = np.concatenate([task.templates, stimuli(task), np.zeros((1, 5, 2))])
    scores = wb.AffineIdeal(gamma, 80, sigma).score(task, images)
    assert np.isfinite(scores).all()
    if gamma < 100 or (gamma, sigma) == (100, 3):  # Beyond, SciPy takes the covariance for singular.
        np.testing.assert_allclose(scores, twins.affine_ideal(task.templates, images, gamma, 80, sigma), rtol=1e-6)


def test_2d2d_is_the_mean_over_many_turns(task):
    few = wb.WireTask(task.wire, learned_views=task.learned_views[:2])
    expected = twins.ideal_2d2d(few.templates, stimuli(task), 0.254)
    np.testing.assert_allclose(wb.Ideal2D2D().score(few, stimuli(task)), expected, rtol=1e-8)


@pytest.mark.parametrize(
    ("kind", "n", "sigma", "rows"),
    [
        ("irregular", 5, 3, 60),
        ("irregular", 5, 0.254, 200),
        ("v-shaped", 5, 0.254, 200),
        ("symmetric", 5, 0.06, 520),
        ("balls", 12, 0.6, 200),
    ],
)
def test_3d2d_matches_a_dense_grid(kind, n, sigma, rows):
    task = wb.WireTask(wb.Wire.random(kind, 3, n_vertices=n))
    axes = np.linalg.svd(task.wire.vertices)[2]
    along_the_poles = [task.wire.vertices @ axes[1:].T, task.wire.vertices @ axes[:2].T]
    images = np.array([*along_the_poles, *(stimuli(task, 1, sd, seed=1)[0] for sd in (0.02, 3)), np.zeros((n, 2))])
    expected = [twins.ideal_3d2d(task.wire.vertices, image, sigma, rows) for image in images]
    np.testing.assert_allclose(wb.Ideal3D2D(sigma).score(task, images), expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize("observer", [wb.Ideal3D2D(2.5), wb.Ideal3D3D(2.5)])
def test_the_3d_ideals_match_monte_carlo(task, rng, observer):
    stimulus = stimuli(task, 1, 1.5, dimensions(observer))[0]
    expected = twins.monte_carlo(task.wire.vertices, stimulus, 2.5, rng)
    assert observer.score(task, stimulus) == pytest.approx(expected, abs=0.06)


def test_3d3d_tends_to_laplaces_approximation_at_small_noise(task):
    wire, sigma = task.wire.vertices, 0.002
    spreads = np.linalg.eigvalsh(wire.T @ wire)
    curvatures = (spreads.sum() - spreads) / sigma**2
    peak = (2 * np.pi) ** 1.5 / np.sqrt(curvatures.prod()) / (8 * np.pi**2) / 2
    expected = np.log(peak) - 7.5 * np.log(2 * np.pi * sigma**2)
    assert wb.Ideal3D3D(sigma).score(task, wire) == pytest.approx(expected, abs=1e-5)


def test_affine_neighbour_and_polynomial_match_least_squares_and_determinants():
    task = wb.WireTask(wb.Wire.random(n_vertices=7))
    image, templates = stimuli(task)[0], twins.both_orders(task.templates)
    for transform, order in (("template", 1), ("stimulus", -1)):
        expected = -sum(twins.affine_distance(*(template, image)[::order]) for template in templates)
        assert wb.AffineNearestNeighbor("sum", transform=transform).score(task, image) == pytest.approx(expected)
    assert wb.RecognitionPolynomial().score(task, image) == pytest.approx(twins.polynomial(task.templates, image))


@pytest.mark.parametrize("width", [0.05, 0.254, 3])
@pytest.mark.parametrize("vertices", [5, 20])
def test_grbf_orders_images_as_a_pseudo_inverse_in_logs_does(rng, width, vertices):
    task = wb.WireTask(wb.Wire.random(seed=1, n_vertices=vertices))
    centres = np.concatenate([task.templates, task.templates[:, ::-1]]) @ [1, 1j]

    def log_basis(images):
        points = images @ [1, 1j]
        rho = np.abs(points @ centres.conj().T) / width**2
        energy = (np.abs(points) ** 2).sum(axis=1)[:, None] + (np.abs(centres) ** 2).sum(axis=1)
        return np.log(special.i0e(rho)) + rho - energy / (2 * width**2)

    weights = np.linalg.pinv(np.exp(log_basis(np.stack([centres.real, centres.imag], -1))), 1e-10).sum(axis=1)
    images = Trials(task, None, 300, seed=0).distractors(0.5)
    logs, signs = special.logsumexp(log_basis(images), b=weights, axis=1, return_sign=True)
    scores, is_small = wb.GRBF(width).score(task, images), (logs < 0) & (signs > 0)
    np.testing.assert_allclose(scores[is_small], np.exp(logs[is_small]), rtol=1e-5, atol=1e-279)
    np.testing.assert_array_equal(scores[is_small].argsort(), logs[is_small].argsort())
    assert is_small.sum() > 200


@pytest.mark.parametrize("bend", [0, 0.02, 0.2])
def test_a_thin_wire_gets_the_same_3d_2d_score_from_few_meridians_as_from_all(rng, monkeypatch, bend):
    task = wb.WireTask(wb.Wire(np.outer(range(5), [3, 4, 1]) + bend * rng.standard_normal((5, 3))), 0.025)
    images = Trials(task, None, 40, seed=0).distractors(0.04)
    found = wb.Ideal3D2D().score(task, images)
    monkeypatch.setattr(sphere_integral, "_FEW_MERIDIANS", np.array([0]))
    np.testing.assert_allclose(found, wb.Ideal3D2D().score(task, images), atol=1e-4)


def test_grbf_outputs_one_on_its_templates_and_finds_a_good_width(task):
    np.testing.assert_allclose(wb.GRBF(1.0).score(task, task.templates), 1, atol=1e-6)
    best, narrow, wide = (wb.threshold(task, wb.GRBF(width), trials=20_000).value for width in (None, 0.254, 10))
    assert best < min(narrow, wide)


@pytest.mark.parametrize("observer", SCORERS, ids=repr)
class TestEveryScorer:
    def test_takes_any_leading_shape(self, task, observer):
        images = stimuli(task, 1500, dimensions=dimensions(observer))
        scores = observer.score(task, images.reshape(3, 500, 5, -1))
        assert scores.shape == (3, 500)
        assert observer.score(task, images[-1]) == pytest.approx(scores[-1, -1], rel=1e-9)
        assert observer.score(task, images[:0]).shape == (0,)

    def test_does_not_know_which_end_is_which(self, task, observer):
        images = stimuli(task, dimensions=dimensions(observer))
        np.testing.assert_allclose(observer.score(task, images[:, ::-1]), observer.score(task, images), rtol=1e-6)

    def test_is_finite_on_an_edge_on_v_and_a_dot(self, observer):
        wire = wb.Wire([[-6, 0, 8], [-3, 0, 4], [0, 0, 0], [3, 0, 4], [6, 0, 8]])
        images = np.array([wire.vertices, np.zeros((5, 3))])[..., : dimensions(observer)]
        assert np.isfinite(observer.score(wb.WireTask(wire), images)).all()

    def test_refuses_bad_images(self, task, observer):
        with pytest.raises(ValueError, match=r"shape \(\.\.\., 5, "):
            observer.score(task, np.zeros((3, 6, 2)))
        with pytest.raises(ValueError, match="NaN"):
            observer.score(task, np.full((5, dimensions(observer)), np.nan))

    def test_explains_a_learned_view_by_itself(self, task, observer):
        stimulus = (task.wire.vertices @ task.learned_views[7].T)[:, : dimensions(observer)]
        account = observer.explain(task, stimulus)
        assert account.note
        if account.fit is not None:
            np.testing.assert_allclose(account.fit, stimulus[:, :2], atol=0.2)
        if account.weights is not None:
            assert account.weights.shape == (11,)
            assert account.weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("observer", [SCORERS[i] for i in (1, 2, 4, 6, 8, 9, 11)], ids=repr)
def test_turning_the_image_changes_nothing(observer, seed):
    task = wb.WireTask(wb.Wire.random(seed=seed))
    images, angle = stimuli(task, seed=seed), np.random.default_rng(seed).uniform(0, 7)
    np.testing.assert_allclose(observer.score(task, turned(images, angle)), observer.score(task, images), rtol=2e-5)


def test_affine_ideal_is_invariant_to_its_own_turns_only(task):
    scores = [wb.AffineIdeal(0.05, 5).score(task, turned(task.templates, turn * np.pi / 5)) for turn in (0, 2, 0.5)]
    np.testing.assert_allclose(scores[1], scores[0])
    assert (scores[2] < scores[0] - 3).all()


@pytest.mark.parametrize("observer", [wb.Ideal3D2D(), wb.Ideal3D3D()])
def test_the_3d_ideals_do_not_care_how_the_wire_is_posed(task, rng, observer):
    posed = wb.WireTask(wb.Wire(Rotation.random(rng=rng).apply(task.wire.vertices.copy())))
    images = stimuli(task, dimensions=dimensions(observer))
    np.testing.assert_allclose(observer.score(posed, images), observer.score(task, images), atol=1e-3)


@pytest.mark.parametrize("observer", [wb.AffineIdeal(0, 3), wb.Ideal2D2D(), wb.Ideal3D2D(), wb.Ideal3D3D()])
@pytest.mark.parametrize("scale", [0.01, 40])
def test_densities_scale_with_sigma(task, observer, scale):
    scaled = wb.WireTask(wb.Wire(scale * task.wire.vertices), scale * task.target_sd)
    images = stimuli(task, dimensions=dimensions(observer))
    expected = observer.score(task, images) - images[0].size * np.log(scale)
    np.testing.assert_allclose(observer.score(scaled, scale * images), expected, atol=1e-6)


@pytest.mark.parametrize("kind", ["irregular", "symmetric", "v-shaped"])
def test_3d3d_beats_3d2d_which_beats_the_rest_on_novel_views(kind):
    others = [*SCORERS[:2], *SCORERS[4:], wb.RecognitionPolynomial(), wb.Learning2D2D(), wb.Learning()]
    task = wb.WireTask(wb.Wire.random(kind, seed=5))
    table = wb.sweep(task, [wb.Ideal3D3D(), wb.Ideal3D2D(), *others], "novel", 6000, progress=False)
    solid, projected, *rest = table.threshold.fillna(np.inf)
    assert solid < projected < min(rest)


def test_the_affine_fit_is_the_ridge_regression_of_the_best_copy(task):
    image, (gamma, m, sigma) = stimuli(task)[0], (0.08, 5, 0.254)
    costs = []
    for template in twins.copies(task.templates, m):
        design = np.vstack([np.c_[template, np.ones(5)], sigma / gamma * np.eye(3)])
        change, cost, *_ = np.linalg.lstsq(design, np.vstack([image - template, np.zeros((3, 2))]))
        costs.append((cost.sum(), template + design[:5] @ change))
    np.testing.assert_allclose(wb.AffineIdeal(gamma, m).explain(task, image).fit, min(costs, key=lambda c: c[0])[1])


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: wb.AffineIdeal(m=0), ValueError, "m must be from 1"),
        (lambda: wb.AffineIdeal(m=2.5), TypeError, "whole number"),
        (lambda: wb.AffineIdeal(gamma=-1), ValueError, "gamma must be at least 0"),
        (lambda: wb.AffineIdeal(gamma=np.nan), ValueError, "gamma"),
        (lambda: wb.Ideal2D2D(sigma=0), ValueError, "sigma must be above 0"),
        (lambda: wb.AffineNearestNeighbor("Sum"), ValueError, "Did you mean 'sum'"),
        (lambda: wb.GRBF(rotations="no"), TypeError, "True or False"),
        (lambda: wb.Learning(wb.Ideal3D2D()), TypeError, "scores from templates"),
        (lambda: wb.SimulatedPerson(wb.Ideal2D2D), TypeError, r"Write Ideal2D2D\(\)"),
        (lambda: wb.SimulatedPerson(lapse_rate=2), ValueError, "lapse_rate"),
    ],
)
def test_bad_parameters(make, error, words):
    with pytest.raises(error, match=words):
        make()
