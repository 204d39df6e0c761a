import numpy as np
import pytest
from scipy import special, stats

import workbench as wb
from workbench.papers import kersten_1999
from workbench.shadows import edges, meshes, scene
from workbench.shadows.scene import ARRANGEMENTS, DEPTHS, Illusion

CONDITIONS = [Illusion(light, source) for light in ("above", "below") for source in ("extended", "point")]
ALONG = (np.arange(scene.PIXELS) + 0.5) * 8 / scene.PIXELS - 4


@pytest.mark.parametrize(("x", "z_max"), [(2, 10), (-2, 10), (0.01, 30), (5, 0.5), (1e-6, 1), (900, 1e4)])
def test_the_posterior_has_its_closed_form(x, z_max):
    found, log = wb.ShadowInference(x, z_max), np.log1p(z_max**2 / x**2)
    z = found.depth.grid
    np.testing.assert_allclose(found.depth.density, 2 * z / ((x**2 + z**2) * log), rtol=2e-3)
    assert found.depth.mode == min(abs(x), z_max)
    assert found.depth.median == pytest.approx(abs(x) * np.sqrt(np.expm1(log / 2)), rel=5e-3)
    assert found.depth.mean == pytest.approx(2 * (z_max - abs(x) * np.arctan(z_max / abs(x))) / log, rel=2e-3)
    assert found.direction.mode == pytest.approx(np.degrees(np.arctan(x / z_max)), rel=1e-4)
    assert found.direction.median == pytest.approx(np.degrees(np.arctan(x / found.depth.median)), rel=0.02)


@pytest.mark.parametrize("x", [0, 0.3, -2])
def test_with_noise_the_likelihood_is_a_voigt_profile(x):
    found = wb.ShadowInference(x, noise_sd=0.5).depth
    expected = special.voigt_profile(x, 0.5, found.grid)
    np.testing.assert_allclose(found.likelihood, expected, atol=2e-3 * expected.max())


@pytest.mark.parametrize(
    "given",
    [
        (2, 10, 0.5, "above", 0),
        (0, 4, 0.3, "uniform", 0),
        (-0.5, 10, 1, "above", 1),
        (3, 2, 0.4, "uniform", 0.5),
        (2, 10, 0, "above", 2),
    ],
)
def test_it_matches_monte_carlo(rng, given):
    x, z_max, noise_sd, prior, penumbra = given
    z, count = rng.uniform(0, z_max, 2_000_000), 2_000_000
    theta = rng.uniform(-90, 90, count) if prior == "uniform" else rng.normal(30, 15, count).clip(-89.99, 89.99)
    weights = stats.norm(z * np.tan(np.radians(theta)), noise_sd or 0.02).pdf(x)
    if penumbra:
        weights *= stats.lognorm(np.log(1.4), scale=0.45 * z).pdf(penumbra)
    found = wb.ShadowInference(*given)
    for marginal, samples, tolerance in ((found.depth, z, 0.01 * z_max), (found.direction, theta, 0.6)):
        median = float(np.quantile(samples, 0.5, weights=weights, method="inverted_cdf"))
        assert [marginal.mean, marginal.median] == pytest.approx(
            [np.average(samples, weights=weights), median], abs=tolerance
        )


def test_what_has_no_answer_says_so():
    for given, words in [
        ({"x": 0}, "Add some measurement noise"),
        ({"z_max": 0}, "z_max"),
        ({"noise_sd": -1}, "noise_sd"),
    ]:
        with pytest.raises(ValueError, match=words):
            wb.ShadowInference(**given)
    assert {claim.verdict for claim in kersten_1999.all_claims()} == {"reproduced"}


@pytest.mark.parametrize("illusion", CONDITIONS)
@pytest.mark.parametrize("frame", [20, 63])
def test_the_shadow_is_where_rays_put_it(illusion, frame):
    film, z = illusion.frames(), DEPTHS[frame]
    panel = illusion.spread * np.linspace(-0.5, 0.5, 801)[:, None]
    for profile, along, slope in zip((film.columns, film.rows), (ALONG, -ALONG), illusion.slope, strict=True):
        blocked = (np.abs(along + z * (slope + panel)) < scene.SQUARE).mean(axis=0)
        assert np.abs(profile[frame] - blocked).sum() < (0.2 if illusion.spread else 1)
    centre = [
        np.average(along, weights=profile[frame]) for profile, along in ((film.columns, ALONG), (film.rows, -ALONG))
    ]
    assert np.hypot(*centre) == pytest.approx(z * np.tan(np.radians(45)), abs=1e-3)
    assert (centre[1] < 0) == (illusion.light == "above")


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
def test_every_arrangement_gives_the_same_image(arrangement):
    illusion = Illusion()
    (square, *_), (patch, *_), _ = meshes.moving_parts(illusion, arrangement, 50)
    (same_square, *_), (same_patch, *_), _ = meshes.moving_parts(illusion, ARRANGEMENTS[0], 50)
    np.testing.assert_allclose(np.r_[square, patch][:, :2], np.r_[same_square, same_patch][:, :2])
    layout = illusion.layout(arrangement, 50)
    if layout.light_slope is not None:
        np.testing.assert_allclose(-layout.square_depth * layout.light_slope, patch[:, :2].mean(axis=0))
        assert layout.square_depth * layout.light_spread == pytest.approx(DEPTHS[50] * illusion.spread)


def test_five_causes_give_one_edge():
    near, whole = (np.array(list(edges.through_aperture(radius).values())) for radius in (edges.SAME_WITHIN, 1.5))
    assert np.ptp(near, axis=0).max() < 1e-9
    assert all(np.abs(whole[i] - whole[j]).mean() > 0.03 for i in range(5) for j in range(i))


def test_metellis_rules(rng):
    dark, light = edges.GROUND
    for alpha, layer in zip(rng.uniform(0.1, 0.8, 20), rng.uniform(0.3, 1, 20), strict=True):
        pair = alpha * dark + (1 - alpha) * layer, alpha * light + (1 - alpha) * layer
        assert edges.metelli(*pair) == pytest.approx((alpha, layer))
        assert edges.junction_kind(*pair) == "transparency"
        assert edges.junction_kind(alpha * dark, alpha * light) == "shadow"
        assert edges.junction_kind(*pair[::-1]) == edges.junction_kind(dark - 0.1 * alpha, light + 0.1) == "neither"
