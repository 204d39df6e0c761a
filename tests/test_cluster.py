"""A real Dask cluster of worker processes on this machine."""

import os
import signal
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.commands import cli
from workbench.complexity.design import Design, Objects
from workbench.complexity.measure import measuring
from workbench.complexity.settings import Settings
from workbench.simulation.sweeps import Sweep

distributed = pytest.importorskip("distributed")

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "silence_logs": 50,
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster, set_as_default=False) as connected:
        yield connected


def kill_a_worker(client):
    client.wait_for_workers(2)
    os.kill(next(iter(client.run(os.getpid).values())), getattr(signal, "SIGKILL", signal.SIGTERM))


def test_a_sweep_survives_a_killed_worker(client):
    arguments = (
        [wb.WireTask(wb.Wire.random(seed=seed)) for seed in range(20)],
        [wb.AffineIdeal(0.1, 5), wb.GRBF(), wb.Learning2D2D()],
    )
    rows = []
    plan = Sweep(*arguments)
    for done, part in enumerate(plan.run(client.get_executor())):
        rows += part
        if done == 3:
            kill_a_worker(client)
    pd.testing.assert_frame_equal(wb.sweep(*arguments, progress=False), plan.table(rows))


def test_view_complexity_survives_a_killed_worker(client):
    objects = wb.object_set("peas")
    with closing(measuring(Design(Objects(objects), Settings(max_views=16_384)), client.get_executor())) as steps:
        for _, result in steps:
            if result and result.sizes[-1] == 256:
                kill_a_worker(client)
    np.testing.assert_array_equal(result.proportions, wb.view_complexity(objects, 16_384, progress=False).proportions)


def test_the_commands_take_its_address(client, tmp_path, capsys):
    files = [tmp_path / "cone.stl", tmp_path / "hub.stl"]
    for path in files:
        wb.named_object(path.stem).export(path)
    for command in (
        ["complexity", *map(str, files), "--max-views=256"],
        ["reproduce", "wires", "--objects=2", "--trials=100"],
    ):
        cli.main(command)
        local, before = capsys.readouterr().out, client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
        cli.main([*command, f"--scheduler={client.scheduler.address}"])
        assert capsys.readouterr().out == local
        assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before
