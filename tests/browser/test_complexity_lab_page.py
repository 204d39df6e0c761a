import numpy as np
import trimesh
from playwright.sync_api import expect

import workbench as wb
from workbench.commands.launch import shipped_notebooks

NOTEBOOK = next(path for path in shipped_notebooks() if "view-complexity" in path.name)


def test_turning_the_criterion_cancelling_and_uploading(notebook, tmp_path):
    nb = notebook("from workbench.labs import ComplexityLab\nlab = ComplexityLab()\nlab")
    assert nb.lab.bounding_box()["height"] <= 520
    expect(nb.lab.locator(".wb-plot:visible")).to_contain_text("95% interval")
    stage = nb.lab.locator(".wb-grip-surface").bounding_box()
    nb.drag((stage["x"] + 60, stage["y"] + 50), (stage["x"] + 85, stage["y"] + 70))
    nb.settle()
    drawn = nb.pixels(nb.lab.locator(".wb-gallery canvas").first)
    np.testing.assert_array_equal(drawn, wb.render(wb.named_object("wedge"), nb.python("lab.view"))[0])
    nb.drag_slider("Contrast", 1)
    expect(nb.lab.locator(".wb-tiles .wb-picked")).to_contain_text("100%")
    curve = nb.plotted()
    nb.drag_slider("Criterion", 0.3)
    assert np.all(np.array(nb.plotted()[2]["y"]) < curve[2]["y"])

    nb.python("0", "lab.max_views = 5_000_000")
    nb.page.wait_for_function("document.querySelector('.wb-sentence').textContent.includes('of 5,000,000')")
    nb.lab.get_by_role("button", name="Cancel").click()
    expect(nb.lab.get_by_role("button", name="Resume")).to_be_visible()
    assert nb.python("lab.wait(5)")
    nb.python("0", "lab.max_views = 256")

    nb.choose_tab("Objects")
    nb.lab.get_by_label("pyramid", exact=True).click()
    expect(nb.lab.locator(".wb-sheet canvas")).to_have_count(28)
    files = [tmp_path / name for name in ("<b>ball.stl", "box.OBJ", "big.stl", "empty.ply")]
    trimesh.creation.icosphere(7).export(files[0])  # 16 MB, which one message could not carry
    trimesh.creation.box().export(files[1], file_type="obj")
    files[2].write_bytes(bytes(41_000_000))
    files[3].touch()
    chooser = nb.lab.locator("input[type=file]")
    chooser.set_input_files(files[:2])
    expect(nb.lab.locator(".wb-notice")).to_contain_text("<b>ball.stl is far finer", timeout=60_000)
    expect(nb.lab.locator(".wb-sheet canvas")).to_have_count(14)
    for path, words in ((files[2], "workbench complexity a.stl"), (files[3], "empty.ply")):
        chooser.set_input_files(path)
        expect(nb.lab.locator(".wb-error")).to_contain_text(words)
    nb.choose_tab("Threshold curve")
    assert nb.python("lab.numbers().objects.dropna().unique().tolist()") == ["<b>ball.stl; box.OBJ"]


def test_its_notebook_answers_while_the_later_cells_run_and_survives_a_reload(server):
    nb = server("wb.sweep(wb.WireTask(wb.Wire.random()), wb.Ideal3D2D(), trials=12_000).shape", file=NOTEBOOK)
    nb.run_all()
    nb.lab.get_by_role("tab", name="Objects").click()
    expect(nb.lab.locator(".wb-sheet canvas")).to_have_count(21, timeout=30_000)
    finished = nb.python(
        "wait_for_background(0)", "from workbench.labs.framework.background import wait_for_background"
    )
    assert not finished
    assert nb.python("wait_for_background(200)")
    nb.command("docmanager:save")
    nb.page.reload()
    nb.wait_for_kernel()
    expect(nb.lab.locator(".wb-sheet canvas")).to_have_count(21, timeout=30_000)
    last = nb.page.get_by_text(
        "An otherwise ideal observer of the centred charm alone has an efficiency of at least "
    ).last
    last.scroll_into_view_if_needed()
    expect(nb.page.locator(".jp-OutputArea-output", has_text="otherwise ideal").first).to_be_attached()
    expect(nb.page.get_by_text("model not found")).to_have_count(0)
    nb.close()
