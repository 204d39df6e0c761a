"""Figures of one signal in noise."""

import numpy as np

from workbench.detection import places
from workbench.detection.detectors import Detector, Trial
from workbench.detection.evidence import Evidence
from workbench.detection.stakes import Stakes
from workbench.detection.studies import Columns, operating_points
from workbench.numerics import Array
from workbench.plots import style
from workbench.plots.style import Figure, Spec, Trace
from workbench.simulation.thresholds import CRITERION

PRESENT = style.TARGET
ABSENT = style.DISTRACTOR
_OBSERVER = style.SERIES[1][0]
_LEAST_REACH = 7
_PAIRS = 300
_KEY = f"{style.coloured('┄ noise alone', ABSENT)}  {style.coloured('━ with the signal', PRESENT)}"
_TWO = f"{style.coloured('━ ideal', style.INK)}  {style.coloured('┄ this observer', _OBSERVER)}"


def distributions(detector: Detector, evidence: Evidence, criterion: float, stakes: Stakes | None = None) -> Figure:
    """The two distributions, with the yeses shaded. With stakes they are weighted, and the mistakes are shaded."""
    reach = _reach(evidence, criterion)
    edges = np.linspace(-reach, reach, 241 if evidence.is_exact else 49)
    middles = (edges[1:] + edges[:-1]) / 2
    absent, present = evidence.densities(edges)
    if stakes:
        absent, present = np.array(stakes.weights)[:, None] * [absent, present]
    top = style.round_up(1.15 * max(absent.max(), present.max(), 1e-12))
    data = [
        _shaded(middles, present, (-reach, criterion) if stakes else (criterion, reach), PRESENT),
        _shaded(middles, absent, (criterion, reach), ABSENT),
        style.line(middles, absent, ABSENT, 2.5, "dash"),
        style.line(middles, present, PRESENT, 2.5),
        style.line([criterion, criterion], [0, top], style.INK, 2.5),
        style.labels([criterion], [0.96 * top], ["“no” ◂ "], style.INK, "middle left"),
        style.labels([criterion], [0.96 * top], [" ▸ “yes”"], style.INK, "middle right"),
    ]
    return style.figure(
        data,
        "Each distribution × its prior × its cost" if stakes else "The evidence: drag the criterion",
        f"{_KEY}  shaded: {'the mistakes' if stakes else 'said “yes”'}",
        xaxis=_evidence_axis(detector, reach),
        yaxis=style.axis("Cost density" if stakes else "Probability density", range=[0, top], showgrid=False),
        meta={"least_height": style.PANEL_HEIGHT, "is_draggable": True},
    )


def roc(evidence: Evidence, criterion: float) -> Figure:
    """Hits against false alarms, for every criterion."""
    curve = operating_points(evidence, Stakes())
    x, y = (100 * np.r_[1, curve[name], 0] for name in ("false_alarms", "hits"))
    false_alarms, hits = 100 * np.array(evidence.rates([criterion]))
    data = [
        style.line(x, y, style.INK, 2, fill="tozeroy", fillcolor=style.faint(style.SOFT, 0.12)),
        style.line([0, 100], [0, 100], style.SOFT, 1, "dot"),
        _dot(false_alarms, hits),
    ]
    return style.figure(
        data,
        f"The ROC: its area is {evidence.area:.2f}",
        "● your criterion  dotted: guessing",
        xaxis=style.axis("False alarms (%)", range=[0, 100], dtick=25, constrain="domain"),
        yaxis=style.axis("Hits (%)", range=[0, 100], dtick=25, scaleanchor="x", constrain="domain"),
    )


def costs(evidence: Evidence, criterion: float, stakes: Stakes) -> Figure:
    """The mean cost of each criterion."""
    reach = _reach(evidence, criterion)
    criteria = np.linspace(-reach, reach, 161)
    top = 1.08 * max(stakes.weights)
    data = [
        style.line(criteria, stakes.cost(evidence, criteria), style.INK, 2),
        style.line([stakes.bayes_criterion] * 2, [0, top], style.SOFT, 1.5, "dot"),
        _dot([criterion], stakes.cost(evidence, [criterion])),
    ]
    return style.figure(
        data,
        "What each criterion costs",
        "● your criterion  dotted: Bayes' rule's",
        xaxis=style.axis("Criterion", range=[-reach, reach]),
        yaxis=style.axis("Points lost per trial", range=[0, max(top, float(stakes.cost(evidence, criteria).max()))]),
        meta={"least_height": style.PANEL_HEIGHT, "is_draggable": True},
    )


def intervals(evidence: Evidence, seed: int) -> Figure:
    """Some two-interval trials. Above the diagonal, the interval with the signal has more evidence."""
    absent, present = evidence.pairs(_PAIRS, seed)
    reach = style.round_up(max(evidence.reach, 1e-9))
    is_right = present > absent
    right = {"color": style.INK, "size": 4, "opacity": 0.55}
    wrong = {"color": _OBSERVER, "size": 7, "symbol": "x"}
    data = [
        style.line([-reach, reach], [-reach, reach], style.SOFT, 1, "dot"),
        style.scatter(absent[is_right], present[is_right], "markers", marker=right),
        style.scatter(absent[~is_right], present[~is_right], "markers", marker=wrong),
    ]
    both = {"range": [-reach, reach], "constrain": "domain"}
    return style.figure(
        data,
        f"{_PAIRS} simulated trials of two intervals",
        f"● right  {style.coloured('✕ wrong', _OBSERVER)}",
        xaxis=style.axis("Evidence without it", **both),
        yaxis=style.axis("Evidence with the signal", scaleanchor="x", **both),
    )


def two_designs(curves: Columns, contrast: float) -> Figure:
    """Two intervals against yes or no."""
    data = [
        style.line(curves["contrast"], 100 * curves["two_intervals"], style.INK, 2.5),
        style.line(curves["contrast"], 100 * curves["yes_or_no"], _OBSERVER, 2.5, "dash"),
        style.line([contrast, contrast], [0, 101], style.SOFT, 1, "dot"),
    ]
    key = f"━ two intervals  {style.coloured('┄ yes or no, at its best criterion', _OBSERVER)}  dotted: your contrast"
    lowest = min(48, 100 * curves["two_intervals"].min())
    return _psychometric(data, "A second interval helps", key, curves["contrast"], lowest)


def against_ideal(own: Columns, ideal: Columns) -> Figure:
    """The observer's curve, which lies to the right of the ideal's."""
    data = [
        style.line([1e-5, 100], [100 * CRITERION] * 2, style.SOFT, 1, "dot"),
        style.line(ideal["contrast"], 100 * ideal["two_intervals"], style.INK, 2.5),
        style.line(own["contrast"], 100 * own["two_intervals"], _OBSERVER, 2.5, "dash"),
    ]
    contrasts = np.r_[own["contrast"], ideal["contrast"]]
    lowest = min(48, 100 * own["two_intervals"].min())
    return _psychometric(data, "Two intervals, against the ideal", f"{_TWO}  dotted: threshold", contrasts, lowest)


def equivalent_noise(found: Columns, detector: Detector) -> Figure:
    """Threshold energy against the noise's variance. Internal noise moves the line to the left by its own variance."""
    variances = found["noise_sd"] ** 2
    own, ideal = (places.ENERGY * found[name] ** 2 for name in ("threshold", "ideal_threshold"))
    here = found["noise_sd"] == detector.noise_sd
    left = -(detector.internal_sd**2)
    data = [
        style.line(np.r_[0, variances], np.r_[0, ideal], style.INK, 2.5),
        style.line(variances, own, _OBSERVER, 2.5, "dash"),
        _dot(variances[here], own[here]),
    ]
    if detector.internal_sd and detector.evidence is None and np.isfinite(own).all():
        data += [
            style.line([left, variances[0]], [0, own[0]], _OBSERVER, 1, "dot"),
            style.labels([left], [0], ["   −σₑ²"], _OBSERVER, "top right"),
        ]
    room = 0.08 * (variances[-1] - left)
    return style.figure(
        data,
        "Threshold rises with the noise",
        f"{_TWO}  ● your noise",
        xaxis=style.axis("Noise variance σ²", range=[left - room, variances[-1] + room / 2], zeroline=True),
        yaxis=style.axis("Threshold energy a²E", range=[0, 1.08 * np.nanmax([*own, *ideal])]),
    )


def place_map(trial: Trial, shifts: int) -> Figure:
    """One trial's evidence for each place."""
    steps = list(range(-places.MOST_SHIFTS, places.MOST_SHIFTS + 1))
    heat = {
        "type": "heatmap",
        "x": steps,
        "y": steps,
        "z": trial.log_ratios.astype(float).round(2).tolist(),
        "colorscale": style.DARK_TO_LIGHT,
        "colorbar": style.colour_bar("Log likelihood ratio") | {"len": 0.6},
        "hovertemplate": "%{z:.1f}<extra></extra>",
    }
    edge = shifts + 0.5
    data = [heat, style.line([-edge, edge, edge, -edge, -edge], [-edge, -edge, edge, edge, -edge], "#fefefe", 2)]
    if trial.is_present:
        ring = {"symbol": "circle-open", "size": 16, "color": PRESENT, "line": {"width": 3}}
        data.append(style.scatter(trial.offset[1:], trial.offset[:1], "markers", marker=ring))
    end = places.MOST_SHIFTS + 0.7
    plain = {"constrain": "domain", "showgrid": False, "dtick": 8}
    return style.figure(
        data,
        "This trial's evidence for each place",
        "□ where it could be" + (f"  {style.coloured('○ where it is', PRESENT)}" if trial.is_present else ""),
        xaxis=style.axis("Across (px)", range=[-end, end], **plain),
        yaxis=style.axis("Down (px)", range=[end, -end], scaleanchor="x", **plain),
    )


def uncertainty(found: Columns, shifts: int) -> Figure:
    """Threshold against the number of places."""
    here = found["places"] == (2 * shifts + 1) ** 2
    data = [
        style.line(found["places"], found["ideal_snr"], style.INK, 2.5),
        style.line(found["places"], found["snr"], _OBSERVER, 2.5, "dash"),
        _dot(found["places"][here], found["snr"][here]),
    ]
    return style.figure(
        data,
        "What not knowing the place costs",
        f"{_TWO}  ● your setting",
        xaxis=style.log_axis("Places", 0.8, 1400, 4),
        yaxis=style.log_axis("Threshold SNR", *style.span([found["snr"], found["ideal_snr"]], 1.25)),
    )


def _reach(evidence: Evidence, criterion: float) -> float:
    """It stays put over the usual settings, unless the evidence would then be one spike."""
    least = min(_LEAST_REACH, 10 * evidence.reach) or 1
    return style.round_up(max(evidence.reach, abs(criterion), least))


def _evidence_axis(detector: Detector, reach: float) -> Spec:
    title = "Evidence: the log likelihood ratio" if detector.is_bayesian else "This observer's evidence"
    return style.axis(title, range=[-reach, reach], showgrid=False)


def _shaded(x: Array, y: Array, ends: tuple[float, float], colour: str) -> Trace:
    inside = np.r_[ends[0], x[(x > ends[0]) & (x < ends[1])], ends[1]]
    return style.line(inside, np.interp(inside, x, y), colour, 0, fill="tozeroy", fillcolor=style.faint(colour, 0.3))


def _dot(x: Array | list[float], y: Array) -> Trace:
    return style.scatter(x, y, "markers", marker={"color": style.INK, "size": 11}, cliponaxis=False)


def _psychometric(data: list[Trace], title: str, key: str, contrasts: Array, lowest: float) -> Figure:
    return style.figure(
        data,
        title,
        key,
        xaxis=style.log_axis("Contrast a", *style.span(contrasts, 1.01), 5),
        yaxis=style.axis("Correct (%)", range=[lowest, 101]),
    )
