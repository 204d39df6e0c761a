import itertools

import llvmlite.binding as llvm
import numpy as np
import pytest
from llvmlite import ir
from pixel_twin import patterns
from scipy import stats

from workbench.numerics.byte_code import instructions_for
from workbench.numerics.byte_products import distances, pack
from workbench.numerics.white_noise import noise_products, white_noise


def test_distances_are_exact(rng):
    probes = rng.integers(0, 256, (200, 2048), dtype=np.uint8)
    for density in (1, 0.2, 0.003, 0):
        images = (rng.integers(0, 256, (7, 2048)) * (rng.random((7, 2048)) < density)).astype(np.uint8)
        expected = np.square(images[:, None].astype(int) - probes).sum(axis=2)
        np.testing.assert_array_equal(distances(images, pack(probes)), expected)


def test_the_largest_images_do_not_overflow():
    images = np.repeat(np.uint8([[0], [1], [255]]), 256 * 256, axis=1)
    expected = 256 * 256 * np.square(np.subtract.outer([0, 1, 255], [0, 1, 255]))
    np.testing.assert_array_equal(distances(images, pack(images)), expected)


@pytest.mark.parametrize(
    ("triple", "features", "instruction"),
    [
        ("x86_64-unknown-linux", "+avx2", "vpmaddwd"),
        ("x86_64-unknown-linux", "+avx2,+avxvnni,-avx512vnni", "{vex}\tvpdpbusd"),
        ("x86_64-unknown-linux", "+avx512f,+avx512vnni", "vpdpbusd"),
        ("aarch64-unknown-linux", "+neon,+dotprod", "udot"),
        ("aarch64-unknown-linux", "+neon,-dotprod", "mull"),
    ],
)
def test_each_processor_gets_its_own_instruction(triple, features, instruction):
    form = instructions_for(features)
    vector = ir.VectorType(ir.IntType(32), form.width)
    module = ir.Module()
    step = ir.Function(module, ir.FunctionType(vector, [vector] * (2 + form.planes)), "step")
    builder = ir.IRBuilder(step.append_basic_block())
    builder.ret(form.multiply_add(builder, *step.args[:2], step.args[2:]))
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(triple).create_target_machine(features=features)
    assert instruction in machine.emit_assembly(llvm.parse_assembly(str(module)))


@pytest.mark.parametrize("pixels", [256, 2304, 16_384, 65_536])
def test_noise_products_are_those_of_the_patterns(rng, pixels):
    noise = white_noise(1500, pixels, rng)
    images = (rng.integers(0, 256, (3, pixels)) * (rng.random((3, pixels)) < [[1], [0.02], [0]])).astype(np.uint8)
    some = rng.choice(1500, 40)
    np.testing.assert_allclose(noise_products(images, noise)[:, some], images @ patterns(noise, some).T, atol=0.05)


def test_the_patterns_behave_as_independent_white_noise(rng):
    centred = np.zeros((3, 16_384), np.uint8)
    centred[0, 6000:10_000] = 200
    centred[1, 7000:12_000] = 100
    centred[2, 8000:8300] = rng.integers(256, size=300)
    found = noise_products(centred, white_noise(300 * 1024, 16_384, rng)).reshape(3, 300, 1024).astype(float)
    gram = centred.astype(float) @ centred.T
    scales = np.sqrt(gram.diagonal())
    scores = found / scales[:, None, None]
    np.testing.assert_allclose(np.cov(scores.reshape(3, -1)), gram / np.outer(scales, scales), atol=0.02)
    for image, pattern in itertools.product(range(3), (0, 1, 700)):
        assert stats.kstest(scores[image, :, pattern], "norm").pvalue > 1e-3
    # A share of a field's patterns varies from field to field about as it would for independent ones.
    shares = (scores[0] > 0.8).mean(axis=1)
    assert shares.var() == pytest.approx(shares.mean() * (1 - shares.mean()) / 1024, rel=0.3)
