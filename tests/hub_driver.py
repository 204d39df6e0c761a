"""A real JupyterHub on 127.0.0.1, with one user whose server runs as this process's."""

import contextlib
import secrets
import sys
import time
from pathlib import Path

from classroom_driver import request
from jupyter_driver import free_port, serving

BIN = Path(sys.executable).parent
PROXY = Path(sys.prefix, "node_modules/.bin/configurable-http-proxy")
USER = "lecturer"


@contextlib.contextmanager
def jupyter_hub(folder):
    """Yield the address of her running server, and her token. Her files are in the folder."""
    url, token = f"http://127.0.0.1:{free_port()}", secrets.token_hex(16)
    settings = {
        "JupyterHub.bind_url": url,
        "JupyterHub.hub_bind_url": f"http://127.0.0.1:{free_port()}",
        "JupyterHub.authenticator_class": "null",
        "JupyterHub.spawner_class": "simple",
        "JupyterHub.api_tokens": {token: USER},
        "Authenticator.allowed_users": {USER},
        "ConfigurableHTTPProxy.api_url": f"http://127.0.0.1:{free_port()}",
        "ConfigurableHTTPProxy.command": [str(PROXY)],
        "SimpleLocalProcessSpawner.home_dir_template": str(folder),
        "Spawner.cmd": [str(BIN / "jupyterhub-singleuser")],
        "Spawner.args": [
            "--allow-root",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ],
        # As on Binder, the token in her address logs her in.
        "Spawner.environment": {"JUPYTERHUB_ALLOW_TOKEN_IN_URL": "1"},
    }
    (folder / "jupyterhub_config.py").write_text("".join(f"c.{name} = {value!r}\n" for name, value in settings.items()))
    with serving([BIN / "jupyterhub"], folder, f"{url}/hub/api"):
        headers = {"Authorization": f"token {token}"}
        assert request(f"{url}/hub/api/users/{USER}/server", {}, headers=headers).status in (201, 202)
        while request(f"{url}/user/{USER}/api/status", headers=headers).status != 200:
            assert request(f"{url}/hub/api/users/{USER}", headers=headers).json["servers"], "her server stopped"
            time.sleep(0.2)
        yield f"{url}/user/{USER}", token
