import re

import numpy as np
from experiment_driver import play, start
from PIL import Image
from playwright.sync_api import expect

import workbench as wb
from workbench.rendering.display import from_srgb

GREYS = """() => {
    const canvas = document.querySelector(".wb-pictures canvas");
    return [...canvas.getContext("2d").getImageData(0, 0, 64, 64).data].filter((_, i) => i % 4 === 0);
}"""


def test_from_uploaded_files_to_a_persons_result(app, tmp_path):
    for name, image in zip(("cross", "ring"), wb.letters("XO").values(), strict=True):
        Image.fromarray(np.uint8(255 - 255 * image)).save(tmp_path / f"{name}.png")
    difference = np.subtract(*wb.letters("XO").values()).ravel()
    rng = np.random.default_rng(0)

    def look():
        """A simulated person, with three times as much noise of her own as is on the screen: she is 10% efficient."""
        contrasts = 2 * from_srgb(np.array(user.page.evaluate(GREYS)) / 255) - 1
        return "c" if (contrasts + 0.45 * rng.standard_normal(64 * 64)) @ difference < 0 else "r"

    user = app("images")
    user.choose_tab("Images")
    user.lab.locator(".wb-upload input").set_input_files(sorted(tmp_path.glob("*.png")))
    expect(user.lab.locator(".wb-sentence")).to_contain_text("2 images of 64×64 in 2 classes")
    user.press("Test yourself")
    start(user, "reader")
    play(user, 20, look)
    user.reload()
    user.press("Test yourself")
    user.press("Continue")
    user.press("Yes, I am reader")
    play(user, 78, look)
    sentence = user.page.locator(".wb-experiment .wb-sentence")
    expect(sentence).to_contain_text("efficiency is", timeout=60_000)
    assert 1.5 < float(re.search(r"efficiency is ([\d.]+)%", sentence.inner_text())[1]) < 70
