"""The ideal observer of images, against exact results and a plain twin that works on pixels."""

import itertools
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import logsumexp

import workbench as wb
from workbench.images import banks, lenses, trials
from workbench.images.observers.ridge import Ridge
from workbench.simulation.asking import choice_shares

IDEAL = wb.PixelIdeal()
MANY = 60_000


def spots(count):
    return {f"spot {i}": np.eye(64)[i].reshape(8, 8) for i in range(count)}


def random_images(seed, shape=(10, 12), counts=(2, 3, 4), margin=2):
    rng = np.random.default_rng(seed)
    inside = (rng.standard_normal((count, shape[0] - 2 * margin, shape[1] - 2 * margin)) + 0.3 for count in counts)
    return {f"c{i}": np.pad(each, [(0, 0), (margin, margin), (margin, margin)]) for i, each in enumerate(inside)}


def pink_power(shape):
    f = np.hypot(np.fft.fftfreq(shape[0])[:, None], np.fft.fftfreq(shape[1]))
    power = np.divide(1, f**2, out=np.zeros(shape), where=f > 0)
    return power / power.mean()


def twin_scores(images, priors, power, shifts, stimulus, contrast, noise_sd, without=None):
    """The log of Eq. 1, a template and a position at a time."""
    whitening = np.divide(1, np.sqrt(power), out=np.zeros(power.shape), where=power > 0)
    scores, number = [], itertools.count()
    for stack, prior in zip(images.values(), priors, strict=True):
        logs = []
        for image in [image for image in stack if next(number) != without]:
            for offset in itertools.product(range(-shifts, shifts + 1), repeat=2):
                rest = np.fft.ifft2(np.fft.fft2(stimulus - contrast * np.roll(image, offset, (0, 1))) * whitening).real
                logs.append(-(rest**2).sum() / (2 * noise_sd**2))
        scores.append(logsumexp(logs) + np.log(prior / len(logs)))
    return np.array(scores) - max(scores)


def test_two_orthogonal_signals():
    found = wb.threshold(wb.ImageTask(spots(2)), IDEAL, trials=MANY)
    assert found.value == pytest.approx(2 * stats.norm.ppf(0.75) ** 2, rel=0.04)


@pytest.mark.parametrize("count", [3, 26])
def test_many_orthogonal_signals(count):
    exact = integrate.quad(lambda x: stats.norm.pdf(x - 2) * stats.norm.cdf(x) ** (count - 1), -8, 12)[0]
    confusion = wb.image_threshold(wb.ImageTask(spots(count)), trials=20_000).confusion(snr=4)
    assert confusion.proportion_correct.value == pytest.approx(exact, abs=0.01)
    assert confusion.d_prime.value == pytest.approx(2, abs=0.04)


def test_yes_or_no():
    task = wb.ImageTask({"yes": wb.gabor(16, 4), "no": np.zeros((16, 16))})
    confusion = wb.image_threshold(task, trials=MANY).confusion(snr=2.25)
    assert confusion.proportion_correct.value == pytest.approx(stats.norm.cdf(0.75), abs=0.006)
    assert confusion.d_prime.value == pytest.approx(1.5, abs=0.04)


def test_a_rare_signal_moves_the_criterion():
    task = wb.ImageTask({"yes": wb.gabor(16, 4), "no": np.zeros((16, 16))}, priors={"no": 4, "yes": 1})
    shares = wb.image_threshold(task, trials=MANY, criterion=0.9).confusion(snr=4).shares
    criterion = 1 + np.log(4) / 2
    np.testing.assert_allclose(shares[:, 0], stats.norm.sf([criterion - 2, criterion]), atol=0.012)


def test_d_prime_in_coloured_noise():
    signal = wb.gabor(16, 3, phase=90, width=2)
    signal_power = np.abs(np.fft.fft2(signal / np.linalg.norm(signal))) ** 2 / signal.size
    power = pink_power(signal.shape)
    ideal = np.divide(signal_power, power, out=np.zeros(power.shape), where=power > 0).sum()
    for noise in ("pink", power * 7, lambda f: f**-2.0):
        task = wb.ImageTask({"yes": signal, "no": 0 * signal}, noise)
        for observer, exact in ((IDEAL, ideal), (wb.Template(), 1 / (signal_power * power).sum())):
            found = wb.image_threshold(task, observer, trials=30_000).confusion(snr=2 / exact).d_prime
            assert found.value == pytest.approx(np.sqrt(2), abs=0.05)


@pytest.mark.parametrize(
    ("noise", "shifts", "views"), list(itertools.product(["white", "pink"], [0, 2], ["learned", "novel"]))
)
def test_both_routes_give_the_twins_scores_on_the_same_trials(noise, shifts, views):
    images, priors = random_images(shifts), [0.5, 0.3, 0.2]
    task = wb.ImageTask(images, noise, shifts, priors, noise_sd=0.3)
    power = pink_power(task.shape) if noise == "pink" else np.ones(task.shape)
    batch = task.trial_source(views).batch(21, seed=1)
    ((stimuli, _),) = batch.pieces(9, IDEAL)
    ((from_products, _),) = batch.answered(IDEAL, 9)
    energy = np.dot(priors, [(stack**2).sum(axis=(1, 2)).mean() for stack in images.values()])
    contrast = 0.3 * np.sqrt(9 / energy)
    twin = [
        twin_scores(images, priors, power, shifts, np.asarray(stimulus), contrast, 0.3, without)
        for stimulus, without in zip(stimuli, stimuli.told.left_out, strict=True)
    ]
    assert (stimuli.told.left_out >= 0).all() == (views == "novel")
    for scores in (from_products, IDEAL.score(task, stimuli)):
        np.testing.assert_allclose(scores - scores.max(axis=1, keepdims=True), twin, atol=0.003)


@pytest.mark.parametrize(("noise", "shifts"), list(itertools.product(["white", "pink"], [0, 2])))
def test_the_noise_has_its_spectrum_and_the_positions_are_even(noise, shifts):
    task = wb.ImageTask(random_images(3), noise, shifts)
    chunks = task.trial_source(None).batch(6000, seed=0).chunks
    power = (np.abs(np.fft.fft2(np.concatenate([chunk.noise() for chunk in chunks]))) ** 2).mean(axis=0) / 120
    np.testing.assert_allclose(power, pink_power(task.shape) if noise == "pink" else 1, rtol=0.15, atol=1e-6)
    _, counts = np.unique(np.concatenate([chunk.showing.offsets for chunk in chunks]), axis=0, return_counts=True)
    assert len(counts) == (2 * shifts + 1) ** 2
    assert counts.min() > 0.75 * counts.mean()


@pytest.mark.parametrize("observer", [wb.NearestImage(), wb.Template(), wb.Template(3)], ids=repr)
@pytest.mark.parametrize(("noise", "shifts"), [("white", 0), ("pink", 0), ("pink", 1)])
def test_template_observers_answer_alike_from_products_and_pixels(observer, noise, shifts):
    task = wb.ImageTask(random_images(4), noise, shifts)
    batch = task.trial_source(None).batch(200, seed=2)
    ((stimuli, _),) = batch.pieces(20, observer)
    ((scores, _),) = batch.answered(observer, 20)
    assert (choice_shares(scores) == choice_shares(observer.score(task, stimuli))).all()


def test_the_nearest_image_is_nearest_in_pixels():
    images = random_images(5)
    task = wb.ImageTask(images)
    stimuli, _ = task.trials(5, 100, np.random.default_rng(0))
    distances = [
        ((np.asarray(stimuli)[:, None] - task.contrast(5) * each) ** 2).sum(axis=(2, 3)).min(axis=1)
        for each in images.values()
    ]
    assert (wb.NearestImage().score(task, stimuli).argmax(axis=1) == np.argmin(distances, axis=0)).all()


@pytest.mark.parametrize(("seed", "noise", "shifts"), [(0, "white", 0), (1, "pink", 0), (2, "white", 1), (3, 1.5, 2)])
def test_no_observer_beats_the_ideal(seed, noise, shifts):
    task = wb.ImageTask(random_images(seed), noise, shifts, priors=[1, 2, 1])
    level = [wb.threshold(task, IDEAL).value]
    best = wb.proportion_correct(task, IDEAL, level, trials=6000)
    others = [wb.NearestImage(), wb.Template(), wb.Template(2), wb.Hotelling(), wb.NoisyViewer(0.02, 0.9), wb.Learner()]
    assert max(wb.proportion_correct(task, observer, level, trials=6000) for observer in others) <= best + 0.005


@pytest.mark.parametrize("noise", ["white", "pink"])
def test_hotelling_with_every_pixel_as_a_channel_is_the_ideal_of_single_images(noise):
    task = wb.ImageTask(random_images(6, counts=(1, 1, 1)), noise, priors=[3, 2, 1])
    stimuli, _ = task.trials(4, 50, np.random.default_rng(0))
    ours, ideal = (each.score(task, stimuli) for each in (wb.Hotelling(np.eye(120).reshape(-1, 10, 12)), IDEAL))
    np.testing.assert_allclose(ours - ours[:, :1], ideal - ideal[:, :1], atol=0.01)


def test_hotelling_is_what_discriminant_analysis_learns():
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    task = wb.ImageTask(random_images(7), "pink", shifts=1)
    channels = np.random.default_rng(0).standard_normal((6, 10, 12))
    learner = wb.Learner(LinearDiscriminantAnalysis(), lambda x: np.tensordot(x, channels, ((1, 2), (1, 2))), 60_000)
    stimuli, _ = task.trials(256, 1000, np.random.default_rng(1))
    learned, exact = (each.score(task, stimuli).argmax(axis=1) for each in (learner, wb.Hotelling(channels)))
    assert np.mean(learned == exact) > 0.95


@pytest.mark.parametrize("shifts", [0, 2])
def test_a_simulated_persons_threshold_energy_is_linear_in_the_noise_power(shifts):
    viewer = wb.NoisyViewer(equivalent_sd=0.1, sampling_efficiency=0.2)
    for noise_sd in (0.03, 0.3):
        task = wb.ImageTask(wb.letters("XOT", size=16), shifts=shifts, noise_sd=noise_sd)
        expected = wb.threshold(task, IDEAL, trials=12_000).value * (noise_sd**2 + 0.1**2) / 0.2
        assert wb.image_threshold(task, viewer, trials=12_000).energy.value == pytest.approx(expected, rel=0.08)
        stimuli, answers = task.trials(expected / noise_sd**2, 4000, np.random.default_rng(0))
        on_pixels = viewer.begin_run(task, np.random.default_rng(1))(stimuli).argmax(axis=1)
        assert np.mean(on_pixels == answers) == pytest.approx(0.75, abs=0.025)


def test_near_identical_images():
    image = wb.gabor(32, 4)
    other = image + 1e-3 * wb.gabor(32, 9, 40)
    exact = 4 * stats.norm.ppf(0.75) ** 2 * (image**2).sum() / ((other - image) ** 2).sum()
    assert wb.threshold(wb.ImageTask({"a": image, "b": other}), IDEAL, trials=MANY).value == pytest.approx(
        exact, rel=0.04
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "images", [wb.letters("ABCDEFGH", size=48), {"yes": wb.gabor(48, 1, width=6), "no": np.zeros((48, 48))}]
)
def test_intervals_cover_where_trials_share_fields_of_noise(images):
    task = wb.ImageTask(images, shifts=2)
    truth = wb.threshold(task, IDEAL, trials=200_000, seed=999).value
    low, high = np.transpose([wb.threshold(task, IDEAL, seed=seed).interval for seed in range(200)])
    assert np.mean((low <= truth) & (truth <= high)) >= 0.9


def test_nothing_is_shifted_over_an_edge():
    task = wb.ImageTask(random_images(8, margin=0), shifts=3)
    assert task.shape == (16, 18)
    assert wb.ImageTask(random_images(8, margin=2), shifts=3).shape == (12, 14)
    assert wb.ImageTask(random_images(8, margin=3), shifts=3).shape == (10, 12)


@pytest.mark.parametrize(("shifts", "views"), [(0, "learned"), (2, "novel")])
def test_a_set_too_large_to_keep_gives_the_same_numbers(monkeypatch, shifts, views):
    monkeypatch.setattr(trials, "_CHUNK_BYTES", 100_000)
    kept = wb.threshold(wb.ImageTask(random_images(9), "pink", shifts), IDEAL, views)
    monkeypatch.setattr(trials, "_KEPT_BYTES", (0, 0))
    monkeypatch.setattr(banks, "_SMALL_BYTES", 0)
    monkeypatch.setattr(banks, "_BLOCK_BYTES", 1000)
    monkeypatch.setattr(lenses, "_TABLE_BYTES", 0)
    streamed = wb.threshold(wb.ImageTask(random_images(9), "pink", shifts), IDEAL, views)
    np.testing.assert_allclose([streamed.value, *streamed.interval], [kept.value, *kept.interval], rtol=0.005)


@pytest.mark.slow
def test_executors_change_nothing():
    task = wb.ImageTask(wb.letters("ABCD", size=32), "pink", shifts=2)
    here = wb.image_threshold(task).snr
    with ThreadPoolExecutor(2) as threads, ProcessPoolExecutor(1, get_context("spawn")) as processes:
        for executor in (threads, processes):
            assert wb.image_threshold(task, executor=executor).snr == here
        assert wb.sweep(task, [IDEAL, wb.Learner(training_trials=50)], executor=processes).threshold[0] == here.value


def test_novel_views_hide_the_image_from_any_observer():
    class Memoriser:
        def score(self, task, stimuli):
            flat = np.asarray(stimuli).reshape(len(stimuli), -1)
            return np.transpose(
                [(flat @ each.reshape(len(each), -1).T).max(axis=1) for each in task.templates.values()]
            )

    rng = np.random.default_rng(0)
    task = wb.ImageTask({name: rng.standard_normal((40, 12, 12)) for name in "ab"})
    for observer in (Memoriser(), IDEAL, wb.NearestImage(), wb.Template(), wb.Learner()):
        learned, novel = (wb.proportion_correct(task, observer, [1e4], views, 600)[0] for views in ("learned", "novel"))
        assert (learned > 0.85, novel < 0.68) == (True, True)
    assert wb.staircase(task, Memoriser(), "novel", 60).trials.correct.mean() < 0.72


def test_a_staircase_finds_the_threshold():
    task = wb.ImageTask({"yes": wb.gabor(16, 4), "no": np.zeros((16, 16))}, shifts=1)
    run = wb.staircase(task, IDEAL, trials=400)
    assert run.threshold.interval[0] < run.long_run.value < run.threshold.interval[1] < 2 * run.long_run.value


def test_stimuli_keep_what_is_told_only_where_it_is_still_true():
    task = wb.ImageTask(random_images(0))
    stimuli, _ = task.trials(4, 6, np.random.default_rng(0), "novel")
    left_out = stimuli.told.left_out
    for same, expected in [
        (stimuli[::-1], left_out[::-1]),
        (stimuli[[3, 1]], left_out[[3, 1]]),
        (stimuli + 1, left_out),
    ]:
        assert pickle.loads(pickle.dumps(same.copy())).told.left_out.tolist() == expected.tolist()
    assert getattr(np.take(stimuli, [5, 4, 3, 2, 1, 0], axis=0), "told", None) is None


def test_without_the_contrast_the_ideal_allows_for_any():
    images = random_images(1)
    task = wb.ImageTask(images, shifts=1)
    stimulus = np.asarray(task.trials(30, 1, np.random.default_rng(0))[0])
    offsets = list(itertools.product((-1, 0, 1), repeat=2))
    twin = []
    for stack in images.values():
        moved = np.concatenate([np.roll(stack, offset, (1, 2)) for offset in offsets])
        each = task.contrast(np.geomspace(0.5, 2048, 13))[:, None, None, None] * moved
        twin.append(logsumexp(-((stimulus - each) ** 2).sum(axis=(2, 3)) / (2 * 0.15**2)) - np.log(len(moved)))
    (scores,) = IDEAL.score(task, stimulus)
    np.testing.assert_allclose(scores - scores[0], np.array(twin) - twin[0], atol=0.01)


def test_a_classification_image_shows_what_the_observer_uses():
    task = wb.ImageTask(wb.letters("XO", size=12), "pink")
    ideal, template = (
        wb.image_threshold(task, each).classification_image(trials=40_000) for each in (IDEAL, wb.Template())
    )
    plain = task.images["X"][0] - task.images["O"][0]
    assert ideal.correlations.min() > 0.97 > template.correlations.max()
    assert np.corrcoef(template.images[0].ravel(), plain.ravel())[0, 1] > 0.95
    assert ideal.plot().data[0].type == "heatmap"


def test_the_result_in_each_unit():
    task = wb.ImageTask(wb.letters("AB"), noise_sd=0.2)
    found = wb.image_threshold(task, criterion=0.8)
    energy = np.mean([(image**2).sum() for image in task.images.values()]) * found.contrast.value**2
    assert (found.energy.value, found.snr.value) == pytest.approx((energy, energy / 0.04))
    assert found.snr == wb.threshold(task, IDEAL, criterion=0.8)
    assert found.efficiency(found.contrast.value * 2, noise_sd=0.1).value == pytest.approx(1 / 16)
    assert found.confusion().proportion_correct.value == pytest.approx(0.8, abs=0.01)
    assert found.plot().data[1].y[0] == 80
    with pytest.raises(ValueError, match="same proportion correct"):
        found.efficiency(wb.image_threshold(task).contrast)


def test_any_classifier_is_an_observer():
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression

    task = wb.ImageTask(wb.letters("XOT", size=12))
    assert 0.5 < wb.efficiency(wb.threshold(task, IDEAL), wb.threshold(task, wb.Learner(LogisticRegression()))) < 1
    first, again = (
        wb.proportion_correct(task, wb.Learner(RandomForestClassifier(3), None, 200), [9]) for _ in range(2)
    )
    assert first == again
    with pytest.raises(TypeError, match=r"Learner\(LogisticRegression"):
        wb.threshold(task, LogisticRegression())


@pytest.mark.parametrize("count", [20, 500])
def test_the_default_classifier_is_scikit_learns_ridge_at_a_good_penalty(count):
    from sklearn.linear_model import RidgeClassifierCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    rng = np.random.default_rng(count)
    classes = rng.integers(3, size=2300)
    features = 5 + rng.standard_normal((2300, count)) @ rng.standard_normal((count, count))
    features += 1.2 * rng.standard_normal((3, count))[classes]
    predictions = []
    for model in (Ridge(), make_pipeline(StandardScaler(), RidgeClassifierCV(np.logspace(-1, 7, 33)))):
        model.fit(features[:300].copy(), classes[:300])
        predictions.append(model.predict(features[300:]))
    assert np.mean(predictions[0] == predictions[1]) > 0.95


def test_a_learners_curve_has_no_steps():
    levels = np.geomspace(8, 16, 30)
    curve = wb.proportion_correct(wb.ImageTask(wb.letters("CDHK", size=24)), wb.Learner(training_trials=200), levels)
    assert np.abs(np.diff(curve)).max() < 0.015


def test_fitting_tells_whitening_from_not():
    task = wb.ImageTask(wb.letters("XOT", size=16), "pink")
    rng = np.random.default_rng(0)
    stimuli, _ = task.trials(4, 400, rng)
    noisy = stimuli + 0.08 * rng.standard_normal(stimuli.shape)
    for observer in (IDEAL.allowing_for(task, 0.08), wb.Template()):
        fit = wb.fit_observers(task, stimuli, observer.score(task, noisy).argmax(axis=1))
        assert fit.verdict == observer.title
        assert fit.internal_sd.interval[0] < 0.08 < fit.internal_sd.interval[1]
    choices = wb.Hotelling().score(task, noisy).argmax(axis=1)
    assert wb.fit_observers(task, stimuli[:150], choices[:150], [IDEAL, wb.Hotelling()]).best == "Channelized Hotelling"


@pytest.mark.parametrize("noise", ["white", "pink"])
def test_fitting_classes_of_several_images(noise):
    letters = list(wb.letters("XOTLIC", size=16).values())
    task = wb.ImageTask({"first": letters[:3], "second": letters[3:]}, noise)
    rng = np.random.default_rng(0)
    stimuli, _ = task.trials(8, 400, rng)
    noisy = stimuli + 0.08 * rng.standard_normal(stimuli.shape)
    fit = wb.fit_observers(task, stimuli, wb.Template().score(task, noisy).argmax(axis=1))
    assert fit.best == "Template"

    inquiry = task._inquiry()
    chances = inquiry.chances(inquiry.candidates([wb.Template()]), stimuli[:50], seed=0)
    copies = stimuli[:50][np.tile(np.arange(50), 200)]
    scores = wb.Template().score(task, copies + chances.internal_sds[2] * rng.standard_normal(copies.shape))
    from_pixels = choice_shares(scores).reshape(200, 50, 2).mean(axis=0)
    assert np.abs(chances.values[0, 2] - from_pixels).mean() < 0.04


def test_view_complexity_of_pictures_is_that_of_their_task():
    views = wb.mesh_views(wb.object_set("geometric"), 32, size=32)
    for images in (views, {name: np.where(stack > 0, stack - 0.6, 0) for name, stack in views.items()}):
        result = wb.view_complexity(images, trials=2000, progress=False)
        assert result.sizes == (8, 16, 32)
        plain = wb.threshold(wb.ImageTask(images), IDEAL, trials=20_000, criterion=0.79)
        assert np.exp(np.log(result.snrs()[:, -1]).mean()) == pytest.approx(plain.value, rel=0.08)
    with pytest.raises(ValueError, match="has 8 views, and 4 test sets take 32"):
        wb.view_complexity({name: stack[:8] for name, stack in views.items()})


BLOT = np.ones((4, 4))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: wb.ImageTask([BLOT, -BLOT]), "must be a dict"),
        (lambda: wb.ImageTask({"a": BLOT}), "number of classes"),
        (lambda: wb.ImageTask({"a": BLOT, "b": np.ones((4, 5))}), "“b” is 5×4"),
        (lambda: wb.ImageTask({"a": BLOT, "b": [BLOT, np.ones((4, 5))]}), "image 1 of “b” is 5×4"),
        (lambda: wb.ImageTask({"a": BLOT, "b": []}), "“b” has no images"),
        (lambda: wb.ImageTask({"a": BLOT, "b": -BLOT, "c": [BLOT, BLOT]}), "“a” and “c” have the same"),
        (lambda: wb.ImageTask({"a": BLOT, "b": BLOT * np.nan}), "of “b” is NaN"),
        (lambda: wb.ImageTask({"a": 0 * BLOT, "b": 0 * BLOT}), "largest value in the images is 0"),
        (lambda: wb.ImageTask({"a": np.ones((32, 32, 3)), "b": np.zeros((32, 32, 3))}), "colour picture"),
        (lambda: wb.ImageTask({k: 128 + 99 * v for k, v in wb.letters("AB").items()}), "are grey levels"),
        (lambda: wb.mesh_views(wb.object_set("wires"), [0, 45, 90]), "pairs of a longitude"),
        (lambda: wb.mesh_views({"cone": wb.named_object("cone")}), "as a list, not a dict"),
        (lambda: wb.view_complexity({"cone": wb.named_object("cone")}), "as a list, not a dict"),
        (lambda: wb.mesh_views(wb.named_object("cone").apply_scale(9)), r"cone: In view 1 .* scales it\.$"),
        (lambda: wb.ImageTask(spots(2), priors=[1, 0]), "above 0 for each"),
        (lambda: wb.ImageTask(spots(2), priors={"spot 0": 1}), "above 0 for each"),
        (lambda: wb.ImageTask(spots(2), "pnik"), "Did you mean 'pink'"),
        (lambda: wb.ImageTask(spots(2), lambda f: 1.0 * (f < 2)), "floor of white noise"),
        (lambda: wb.ImageTask(spots(2), np.ones((3, 3))), "shape of the stimuli"),
        (lambda: wb.ImageTask(spots(40), shifts=64), "hypotheses"),
        (lambda: wb.threshold(wb.ImageTask(spots(2)), IDEAL, "novel"), "“spot 0” has one image"),
        (lambda: wb.threshold(wb.WireTask(wb.Wire.random()), IDEAL), "is for an ImageTask"),
        (lambda: wb.letters("A中"), "no glyph for “中”"),
        (lambda: wb.letters("AB", "no such font.ttf"), "cannot be opened"),
        (lambda: wb.letters(["A", "elephant"]), "wider than the image"),
        (lambda: wb.gabor(16, 9), "cycles must be from 0 to 8"),
    ],
)
def test_bad_input(make, words):
    with pytest.raises((ValueError, TypeError), match=words):
        make()


def test_a_subclass_that_changes_its_answers_is_not_taken_for_its_base():
    class Contrary(wb.PixelIdeal):
        def score(self, task, stimuli):
            return -super().score(task, stimuli)

    class Absent(wb.NoisyViewer):
        def begin_run(self, task, rng):
            return lambda stimuli: np.zeros((len(stimuli), 2))

    task = wb.ImageTask(spots(2))
    assert [wb.proportion_correct(task, each, [1e4])[0] for each in (Contrary(), Absent())] == [0, 0.5]
