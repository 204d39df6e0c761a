import io

import numpy as np
from PIL import Image

from workbench.rendering.display import srgb
from workbench.shadows.scene import Illusion


def test_the_square_stays_while_its_shadow_moves(notebook):
    nb = notebook("from workbench.labs import ShadowLab\nlab = ShadowLab()\nlab", ready=".wb-movie canvas[data-frame]")
    canvas, scrub = nb.lab.locator(".wb-movie canvas"), nb.lab.get_by_label("Moment of the film")
    assert nb.lab.bounding_box()["height"] <= 520

    sent, frames = [], set()
    nb.page.evaluate(
        "void jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect(() "
        "=> window.messages = (window.messages ?? 0) + 1)"
    )
    for _ in range(8):
        nb.page.wait_for_timeout(130)
        frames.add(canvas.get_attribute("data-frame"))
        sent.append(nb.page.evaluate("window.messages ?? 0"))
    assert len(frames) >= 5
    assert sent[0] == sent[-1]

    for light, source, bright in [("above", "extended", False), ("below", "point", False), ("above", "extended", True)]:
        nb.python("0", f"lab.update(light={light!r}, source={source!r}, bright={bright})")
        film, drawn = Illusion(light, source, bright).frames(), []
        for frame in (5, 60):
            scrub.fill(str(frame))
            nb.settle()
            drawn.append(nb.pixels(canvas))
            assert np.abs(drawn[-1] - srgb(film.image(frame))).max() <= 1
        assert (drawn[0] == drawn[1])[film.front > 0].all()
        assert (drawn[0] != drawn[1]).mean() > 0.05

    nb.python("0", "lab.reset()")
    nb.choose_tab("Reveal")
    squares = []
    for arrangement, frame in [("Moving square", 5), ("Moving square", 60), ("Moving light", 5), ("Moving light", 60)]:
        nb.lab.get_by_label("What really happens").select_option(label=arrangement)
        scrub.fill(str(frame))
        nb.settle()
        stage = np.asarray(Image.open(io.BytesIO(nb.lab.locator(".wb-stage").screenshot())).convert("RGB"), int)
        squares.append(np.nonzero((np.abs(stage - srgb(0.8)) <= 1).all(axis=-1))[1].mean())
    assert abs(squares[0] - squares[1]) > 30 > 8 > abs(squares[2] - squares[3])

    nb.choose_tab("Bayes")
    nb.drag_slider("Displacement", 0.9)
    posterior = nb.plotted()[2]
    assert posterior["x"][np.argmax(posterior["y"])] == nb.python("lab.x") > 3
    nb.choose_tab("Junctions")
    nb.click_plot(0.8, 0.3)
    assert "paint" in nb.lab.locator(".wb-sentence").inner_text()
