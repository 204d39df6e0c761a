"""Kernel time for one step of a control: from the change until everything that it touches is sent."""

import itertools

import numpy as np
from scipy.spatial.transform import Rotation

import workbench as wb
from benchmarks import duration, row, seconds, within
from workbench.labs import ComplexityLab, DetectionLab, ObserverLab, ShadowLab, SweepLab

VIEWS = Rotation.random(50, rng=0).as_matrix()


def step(lab, name, values, repeats=40):
    values = itertools.cycle(values)

    def change():
        setattr(lab, name, next(values))
        lab.wait()

    lab.wait()
    return seconds(change, repeats)


def observer_lab():
    gammas = np.geomspace(0.01, 100, 83)
    lab = ObserverLab(m=80)
    for lab.tab in ("Staircases", "This trial", "View map"):
        within(f"Observer lab, {lab.tab}: a turn", step(lab, "view", VIEWS), 0.025)
    for lab.tab, limit in (("This trial", 0.025), ("View map", 0.025), ("Staircases", 0.1), ("Curves", 0.1)):
        within(f"Observer lab, {lab.tab}: γ, at m = 80", step(lab, "gamma", gammas), limit)
    lab.tab = "View map"
    within("Observer lab, View map: target noise", step(lab, "target_sd", np.linspace(0.1, 0.5, 83)), 0.025)
    wires = [lab.wire.with_vertex(2, np.array([x, 1, -2])) for x in np.linspace(-2, 2, 83)]
    within("Observer lab, View map: a dragged vertex", step(lab, "wire", wires), 0.025)
    lab.update(observer=wb.Ideal3D2D(), tab="This trial")
    within("Observer lab, 3D/2D ideal: a turn", step(lab, "view", VIEWS), 0.025)
    lab = ObserverLab(wire=wb.Wire.random(n_vertices=20), learned_views=Rotation.random(100, rng=1), tab="This trial")
    within("Observer lab, 20 vertices and 100 views: a turn", step(lab, "view", VIEWS), 0.025)
    lab.tab = "Staircases"
    within("Observer lab, 20 vertices and 100 views: γ", step(lab, "gamma", gammas), 0.1)


def detection_lab():
    lab = DetectionLab()
    contrasts = np.geomspace(0.01, 0.3, 83)
    for lab.shifts, places in ((0, "a known place"), (16, "1,089 places")):
        within(f"Detection lab, {places}: criterion", step(lab, "criterion", np.linspace(-3, 3, 83)), 0.025)
        within(f"Detection lab, {places}: contrast", step(lab, "contrast", contrasts), 0.025)
    for lab.tab in ("Two intervals", "Efficiency", "Unknown place"):
        took = step(lab, "seed", range(lab.seed + 1, lab.seed + 9), 3)
        row(f"Detection lab, 1,089 places, {lab.tab}: new noise", duration(took))
    lab = DetectionLab(evidence=lambda image, signal, sd: (image * signal).sum() / sd**2)
    row("Detection lab, a student's function: contrast", duration(step(lab, "contrast", contrasts, 5)))


def sweep_lab():
    lab = SweepLab()
    row("Sweep lab: inspecting a cell", duration(step(lab, "gamma", np.geomspace(0.01, 20, 83))))
    for lab.tab in ("γ × m", "By γ", "Observers", "Turning", "More views"):
        what = f"Sweep lab, {lab.tab}: new noise"
        took = step(lab, "seed", range(lab.seed + 1, lab.seed + 9), 1)
        if lab.tab == "Observers":
            within(what, took, 1.5)
        else:
            row(what, duration(took))


def complexity_lab():
    lab = ComplexityLab(views=1024)
    within("Complexity lab, 1,024 views: a turn", step(lab, "view", VIEWS), 0.03)
    within("Complexity lab: contrast", step(lab, "contrast", np.geomspace(0.003, 0.3, 83)), 0.03)
    within("Complexity lab: criterion", step(lab, "criterion", np.linspace(0.4, 0.95, 83)), 0.03)
    lab.tab = "Two-feature toy"
    within("Complexity lab: the toy", step(lab, "toy_views", range(1, 51)), 0.03)


def shadow_lab():
    lab = ShadowLab(noise_sd=0.5, light_prior="above", penumbra=1.5)
    for lab.tab, lab.explicit in (("Bayes", "depth"), ("Bayes", "direction"), ("Light × depth", "depth")):
        within(f"Shadow lab, {lab.tab}, {lab.explicit}: x", step(lab, "x", np.linspace(-5, 5, 83)), 0.025)
    for lab.tab, name in (("Edges", "aperture"), ("Junctions", "over_dark")):
        within(f"Shadow lab, {lab.tab}: {name}", step(lab, name, np.linspace(0.1, 1, 83)), 0.025)
    within("Shadow lab: another film", step(lab, "light", ["below", "above"]), 0.025)


if __name__ == "__main__":
    detection_lab()
    observer_lab()
    sweep_lab()
    complexity_lab()
    shadow_lab()
