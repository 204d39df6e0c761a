from playwright.sync_api import expect


def test_inspecting_cells_and_typing_thresholds(notebook):
    nb = notebook("from workbench.labs import SweepLab\nlab = SweepLab(trials=400)\nlab")
    assert nb.lab.bounding_box()["height"] <= 520
    curves = nb.plotted(0)
    nb.click_plot(2, 11)
    assert nb.python("[lab.gamma, lab.m]") == [0.05, 20]
    assert nb.plotted(0) != curves
    expect(nb.lab.locator(".wb-sentence")).to_contain_text("γ = 0.05 and m = 20")
    for tab, words in [
        ("By γ", "m = 20"),
        ("Observers", "No memory"),
        ("Turning", "2D/2D"),
        ("More views", "Learned views"),
    ]:
        nb.choose_tab(tab)
        expect(nb.lab.locator(".wb-plot:visible").last).to_contain_text(words)
    nb.choose_tab("Efficiency")
    expect(nb.lab.locator(".wb-plot:visible").last).to_contain_text("A simulated person")
    for label, value in (("Learned (cm)", "0.6"), ("Novel (cm)", "0.9")):
        nb.lab.get_by_label(label).fill(value)
        nb.page.keyboard.press("Enter")
        nb.settle()
    expect(nb.lab.locator(".wb-plot:visible").last).to_contain_text("Typed thresholds")
    assert nb.python("lab.thresholds") == {"irregular": [0.6, 0.9]}
