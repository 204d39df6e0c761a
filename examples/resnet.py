"""A pretrained ResNet-18 beside the ideal observer, on letters and on novel views of wires.

    pip install ".[resnet]"
    python examples/resnet.py

The first run downloads 45 MB of weights from Hugging Face. It then takes about two minutes on one core.
The network is not trained further: a linear classifier learns from its last layer, on trials of its own.
"""

import numpy as np
import timm
import torch

import workbench as wb

NETWORK = timm.create_model("hf_hub:timm/resnet18.a1_in1k", pretrained=True, num_classes=0).eval()


def resnet(images: np.ndarray) -> np.ndarray:
    """512 features of each image, which is shown in grey with its contrast normalised."""
    grey = torch.from_numpy(images / images.std(axis=(1, 2), keepdims=True))[:, None]
    with torch.inference_mode():
        return torch.cat([NETWORK(part.expand(-1, 3, -1, -1)) for part in grey.split(100)]).numpy()


def main() -> None:
    network = wb.Learner(features=resnet)
    letters = wb.ImageTask(wb.letters("CDHKNORSVZ"))
    ideal, found = (wb.image_threshold(letters, observer, trials=1000) for observer in (wb.PixelIdeal(), network))
    print(ideal, found, f"Its efficiency, in percent: {100 * wb.efficiency(ideal.snr, found.snr)}\n", sep="\n")

    # The wires differ only in 3D shape. In little noise, can it name a view that it was not trained on?
    wires = wb.ImageTask(wb.mesh_views(wb.object_set("wires"), views=100, size=64))
    print(f"Wires at an SNR of 8,192, where chance is {1 / len(wires.classes):.0%}. Right on:")
    for name, observer in {"Ideal": wb.PixelIdeal(), "ResNet-18": network}.items():
        learned, novel = (
            wb.proportion_correct(wires, observer, [8192], views, 1000)[0] for views in ("learned", "novel")
        )
        print(f"  {name}: {learned:.0%} of learned views, and {novel:.0%} of novel ones")


if __name__ == "__main__":
    main()
