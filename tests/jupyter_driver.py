"""A real JupyterLab on localhost, and Chromium to drive it. The benchmarks use it too."""

import base64
import contextlib
import io
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.parse
import urllib.request
import uuid

import nbformat
import numpy as np
import psutil
from PIL import Image

CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find_chromium():
    names = (os.environ.get("WORKBENCH_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_server(process, url, seconds=60):
    for _ in range(10 * seconds):
        assert process.poll() is None, "the server stopped"
        with contextlib.suppress(OSError), urllib.request.urlopen(url):
            return
        time.sleep(0.1)
    raise TimeoutError(url)


def private_jupyter_environment(folder):
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    return os.environ | {name: str(folder / f".{name.lower()}") for name in names}


@contextlib.contextmanager
def serving(command, folder, url, **environment):
    """Run a server in a folder, with its output in server.log there."""
    with (folder / "server.log").open("w") as log:
        env = private_jupyter_environment(folder) | environment
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
    try:
        wait_for_server(server, url)
        yield server
    finally:
        server.terminate()
        server.wait(30)


@contextlib.contextmanager
def workbench_app(folder, **environment):
    """Yield the address of `workbench app`, with its token, and its process."""
    port = free_port()
    command = [sys.executable, "-m", "workbench", "app", "--no-browser", f"--port={port}"]
    with serving(command, folder, f"http://127.0.0.1:{port}/login", **environment) as server:
        token = re.search(r"token=([0-9a-f]+)", (folder / "server.log").read_text())[1]
        yield f"http://127.0.0.1:{port}/?token={token}", psutil.Process(server.pid)


def kernel_processes(server):
    """The kernels that a server's process is running."""
    found = set()
    for child in server.children():
        with contextlib.suppress(psutil.Error):
            if "ipykernel_launcher" in child.cmdline():
                found.add(child)
    return found


def kernels_at(address):
    """The kernels of the server at an address that has its token."""
    parts = urllib.parse.urlsplit(address)
    token = urllib.parse.parse_qs(parts.query)["token"][0]
    with urllib.request.urlopen(f"http://{parts.netloc}/api/kernels?token={token}") as response:
        return json.load(response)


@contextlib.contextmanager
def jupyter_lab(folder, launcher=(sys.executable, "-m", "jupyterlab"), **environment):
    """Yield a function that opens notebook cells in a new page."""
    from playwright.sync_api import sync_playwright

    port, token = free_port(), secrets.token_hex(16)
    command = [
        *(*launcher, "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *(f"--port={port}", f"--IdentityProvider.token={token}", "--LabApp.expose_app_in_browser=True"),
        *("--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"),
    ]
    settings = folder / ".jupyter_config_dir/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    url = f"http://127.0.0.1:{port}"
    with serving(command, folder, f"{url}/api", **environment), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)

        def open_notebook(*cells, browser=browser, **options):
            return Notebook(browser, folder, url, token, cells, **options)

        vars(open_notebook).update(browser=browser, playwright=playwright, url=url, token=token)
        yield open_notebook
        browser.close()


class Notebook:
    """One notebook, open in its own page with its own kernel."""

    def __init__(self, browser, folder, url, token, cells, file=None, size=(1366, 768), scale=1):
        name = f"{uuid.uuid4().hex[:8]}.ipynb"
        notebook = nbformat.read(file, 4) if file else nbformat.v4.new_notebook()
        notebook.cells += [nbformat.v4.new_code_cell(cell) for cell in cells]
        notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(notebook, folder / name)
        self.page = browser.new_page(viewport={"width": size[0], "height": size[1]}, device_scale_factor=scale)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(f"{url}/lab/workspaces/{name[:8]}/tree/{name}?token={token}")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
        self.page.wait_for_function(f"{session}?.kernel?.connectionStatus === 'connected'", timeout=60_000)
        self.page.evaluate(f"{session}.kernel.info.then(() => null)")

    def command(self, name, **arguments):
        self.page.evaluate(
            "([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)", [name, arguments]
        )

    def run_all(self):
        self.command("notebook:run-all-cells")

    def python(self, expression, setup=""):
        """The value of an expression in the notebook's kernel, by way of JSON."""
        code = f"{setup}\nimport json as _json\nprint(_json.dumps({expression}, default=lambda x: x.tolist()))"
        printed = self.page.evaluate(
            """async (code) => {
                const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
                const request = kernel.requestExecute({code});
                let text = "";
                request.onIOPub = ({content}) => (text += content.text ?? content.traceback?.join("\\n") ?? "");
                return (await request.done).content.status === "ok" ? text : Promise.reject(new Error(text));
            }""",
            code,
        )
        return json.loads(printed)

    def settle(self):
        """Wait until the lab has heard the browser, finished its work and drawn it."""
        for _ in range(2):
            self.page.wait_for_timeout(120)
            assert self.python("lab.wait(120)")
        self.page.wait_for_function("![...document.querySelectorAll('.wb-stale')].some((el) => el.offsetParent)")
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def show_lab(self, ready=".wb-plot .main-svg"):
        self.lab.wait_for(state="attached", timeout=60_000)
        self.lab.evaluate("(el) => el.scrollIntoView({block: 'center'})")
        self.lab.locator(ready).first.wait_for(timeout=120_000)
        self.lab.evaluate("(el) => el.scrollIntoView({block: 'center'})")
        self.settle()

    @property
    def lab(self):
        return self.page.locator(".wb-lab").first

    def choose_tab(self, title):
        self.lab.get_by_role("tab", name=title).click()
        self.settle()

    def press(self, button):
        self.lab.get_by_role("button", name=button).click()
        self.settle()

    def download(self, button):
        with self.page.expect_download() as download:
            self.lab.get_by_role("button", name=button).click()
        return download.value.path()

    def plotted(self, index=-1):
        """The traces that plotly has drawn in a figure in view."""
        return self.lab.locator(".wb-plot:visible").nth(index).evaluate("(el) => el.data")

    def pixels(self, canvas):
        """A canvas's grey levels."""
        png = base64.b64decode(canvas.evaluate("(el) => el.toDataURL()").split(",")[1])
        return np.asarray(Image.open(io.BytesIO(png)), int)[..., 0]

    def click_plot(self, x, y):
        """Click the last figure in view at a place in its data."""
        pixel = self.lab.locator(".wb-plot:visible").last.evaluate(
            """(el, [x, y]) => {
                const [box, {xaxis, yaxis}] = [el.getBoundingClientRect(), el._fullLayout];
                return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
            }""",
            [x, y],
        )
        self.page.mouse.move(*pixel, steps=3)
        self.page.wait_for_timeout(100)
        self.page.mouse.click(*pixel)
        self.settle()

    def slider(self, label):
        return self.lab.get_by_role("slider", name=label)

    def drag(self, start, end, steps=12):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()

    def drag_slider(self, label, share):
        """Drag a slider's handle to a share of its length."""
        slider = self.slider(label)
        box, now = slider.bounding_box(), slider.evaluate("(el) => el.value / el.max")
        self.drag(*((box["x"] + 7 + at * (box["width"] - 14), box["y"] + box["height"] / 2) for at in (now, share)))
        self.settle()

    def close(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.close()
