"""Images as people save them."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import workbench as wb
from workbench.commands.cli import main

INK = {name: np.rint(255 * image).astype(np.uint8) for name, image in wb.letters("FRJ", size=32).items()}


def turned_with_exif(ink):
    image = Image.fromarray(ink).transpose(Image.Transpose.ROTATE_90)
    exif = image.getexif()
    exif[0x0112] = 6
    return image, {"exif": exif}


def see_through(colour):
    return lambda ink: Image.fromarray(np.dstack([np.full((32, 32, 3), colour, np.uint8), ink]))


WAYS = {
    "grey.png": (Image.fromarray, 1),
    "upper.PNG": (Image.fromarray, 1),
    "grey.bmp": (Image.fromarray, 1),
    "grey.tif": (Image.fromarray, 1),
    "deep.png": (lambda ink: Image.fromarray(ink.astype(np.uint16) * 257), 1),
    "deep.tiff": (lambda ink: Image.fromarray(ink.astype(np.uint16) * 257), 1),
    "big-endian.tiff": (lambda ink: Image.fromarray((ink.astype(np.uint16) * 257).astype(">u2")), 1),
    "colour.png": (lambda ink: Image.fromarray(ink).convert("RGB"), 1),
    "opaque.png": (lambda ink: Image.fromarray(ink).convert("RGBA"), 1),
    "palette.png": (lambda ink: Image.fromarray(ink).convert("P"), 1),
    "on white.png": (lambda ink: Image.fromarray(255 - ink), -1),
    "black on clear.png": (see_through(0), -1),
    "white on clear.png": (see_through(255), 1),
    "turned.png": (turned_with_exif, 1),
    "turned.tiff": (turned_with_exif, 1),
    "turned.JPG": (turned_with_exif, 1),
    "on white.jpeg": (lambda ink: Image.fromarray(255 - ink).convert("CMYK"), -1),
}


def save(folder, suffix=".png", make=Image.fromarray):
    folder.mkdir(exist_ok=True)
    for name, ink in INK.items():
        made = make(ink)
        image, options = made if isinstance(made, tuple) else (made, {})
        image.save(folder / f"{name}{suffix}", **options | ({"quality": 98} if "j" in suffix.lower() else {}))
    return folder


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_same_contrasts(tmp_path, way):
    make, sign = WAYS[way]
    suffix = way[way.index(".") :]
    images = wb.load_images(save(tmp_path, suffix, make))
    assert list(images) == ["F", "J", "R"]
    for name, ink in INK.items():
        np.testing.assert_allclose(images[name][0], sign * (ink / 255), atol=0.03 if "j" in suffix.lower() else 1e-3)


def test_folders_pages_and_strays(tmp_path, capsys):
    save(tmp_path / "class 10")
    (tmp_path / "class 2").mkdir()
    first, *rest = (Image.fromarray(ink.T) for ink in INK.values())
    first.save(tmp_path / "class 2" / "pages.tif", save_all=True, append_images=rest)
    for stray in ("notes.txt", ".DS_Store", "class 2/Thumbs.db", "class 2/._pages.tif"):
        (tmp_path / stray).write_text("x")
    assert {name: len(stack) for name, stack in wb.load_images(tmp_path).items()} == {"class 2": 3, "class 10": 3}
    assert capsys.readouterr().out == (
        "6 images of 32×32 in 2 classes, with pixel values taken as linear luminance. The background L₀ is 0% of "
        "white (their border). On black, white is a contrast of 1. Passed over: notes.txt.\n"
    )


def test_she_chooses_the_background_and_the_encoding(tmp_path, capsys):
    save(tmp_path, make=lambda ink: Image.fromarray(np.where(ink > 127, 188, 137).astype(np.uint8)))
    assert wb.load_images(tmp_path)["F"].max() == pytest.approx(188 / 137 - 1)
    assert wb.load_images(tmp_path, encoding="srgb")["F"].max() == pytest.approx(1, abs=0.02)
    assert "taken as sRGB. The background L₀ is 25% of white" in capsys.readouterr().out
    assert wb.load_images(tmp_path, "white")["F"].min() == pytest.approx(137 / 255 - 1)
    assert np.mean(list(wb.load_images(tmp_path, "mean").values())) == pytest.approx(0, abs=1e-6)
    assert wb.load_images(tmp_path, size=16)["F"].shape == (1, 16, 16)


def test_pictures_without_a_border_are_set_against_their_mean(tmp_path, capsys):
    rng = np.random.default_rng(0)
    images = wb.load_images(
        save(tmp_path, make=lambda ink: Image.fromarray(rng.integers(256, size=ink.shape, dtype=np.uint8)))
    )
    assert np.mean(list(images.values())) == pytest.approx(0, abs=1e-6)
    assert "their mean, since they have no plain border" in capsys.readouterr().out


@pytest.mark.parametrize("background", ["auto", "mean", 0.5])
def test_a_blank_file_is_blank(tmp_path, background):
    Image.fromarray(np.uint8(128 + 100 * wb.gabor(32, 4, width=1000))).save(tmp_path / "grating.png")
    Image.new("L", (32, 32), 128).save(tmp_path / "blank.png")
    assert not wb.load_images(tmp_path, background)["blank"].any()


def test_a_dim_background_still_gives_weber_contrast(tmp_path):
    save(tmp_path, make=lambda ink: Image.fromarray(np.where(ink > 127, 768, 512).astype(np.uint16)))
    assert wb.load_images(tmp_path)["F"].max() == pytest.approx(0.5)


def png_that_claims(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(1000))) + chunk(b"IEND", b"")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda f: Image.new("L", (20, 32)).save(f / "Z.png"), "Z.png is 20×32"),
        (lambda f: Image.fromarray(255 - INK["F"]).save(f / "Z.png"), "different backgrounds.*Z.png"),
        (lambda f: Image.new("L", (32, 32)).save(f / "F.bmp"), "would both be the class “F”"),
        (lambda f: Image.fromarray(np.full((32, 32), np.nan, np.float32)).save(f / "Z.tif"), "Z.tif: it has a NaN"),
        (lambda f: (f / "Z.png").write_text("text"), "Z.png is not a PNG"),
        (lambda f: (f / "Z.png").write_bytes((f / "F.png").read_bytes()[:70]), "Z.png is damaged"),
        (lambda f: (f / "Z.png").write_bytes(png_that_claims(2000)), "Z.png: it is 2,000×2,000.*Give a size"),
        (lambda f: (f / "Z.png").write_bytes(png_that_claims(10_000)), "Z.png: it is 10,000×10,000"),
        (lambda f: (f / "Z.png").write_bytes(png_that_claims(100_000)), "Z.png would unpack to a huge"),
        (lambda f: save(f / "more"), "either could be the classes"),
    ],
)
def test_bad_files(tmp_path, spoil, words):
    spoil(save(tmp_path))
    with pytest.raises(ValueError, match=words):
        wb.load_images(tmp_path)


def test_an_empty_class(tmp_path):
    save(tmp_path / "full")
    (tmp_path / "hollow").mkdir()
    with pytest.raises(ValueError, match="“hollow” has no images"):
        wb.load_images(tmp_path)


def test_the_command(tmp_path, capsys):
    folder = save(tmp_path / "letters")
    expected = wb.image_threshold(wb.ImageTask(wb.load_images(folder), "pink", 2))
    for _ in range(2):
        main(["ideal", str(folder), "--noise", "pink", "--shifts", "2", "--human", "0,3"])
    printed = capsys.readouterr().out
    assert str(expected) in printed
    assert f"efficiency of {100 * expected.efficiency(0.3)}" in printed
    for out in ("letters-ideal", "letters-ideal (2)"):
        assert {"curve.html", "confusions.html", "templates.html", "threshold.csv"} <= {
            f.name for f in (tmp_path / out).iterdir()
        }
