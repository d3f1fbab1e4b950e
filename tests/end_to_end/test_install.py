"""probo as a user installs it: outside the checkout, and with no settings."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.server import Server

CHECKOUT = Path(__file__).parents[2]
NO_SETTINGS = dict.fromkeys(["PROBO_DATABASE_URL", "PROBO_ADMIN_TOKEN", "PROBO_TOKEN", "PYTHONPATH"], "")


def wheel(folder):
    """Built from the source archive, so that a file missing from either shows."""
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, CHECKOUT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this is no git checkout")
    return f"git+{CHECKOUT.as_uri()}"


def install(requirement, folder):
    """Into a new environment that borrows the libraries of this one, but cannot see the checkout."""
    venv.create(folder, symlinks=True)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    scripts = Path(paths["scripts"])
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    subprocess.run([scripts / "python", "-m", "pip", "install", *options, requirement], check=True)
    source = subprocess.check_output([scripts / "python", "-c", "import probo; print(probo.__file__)"], text=True)
    assert Path(source).is_relative_to(folder)
    return scripts / "probo"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_probo_migrates_and_serves_the_loop(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = install(source(tmp_path / "dist"), tmp_path / "environment")
    server = Server("", tmp_path, **NO_SETTINGS, HOME=str(tmp_path))
    server._command = [program, "serve", "--port", str(server.port)]

    def probo(*arguments):
        return subprocess.check_output([program, *arguments], env=server.env)

    with server:
        probo("demo", "--experiments", "5")
        (asked,) = json.loads(probo("ask", "demo", "--json"))["trials"]
        server.kill()
        server.start()
        probo("tell", "demo", "6", "9.5")
        best = json.loads(probo("best", "demo", "--json"))["observed"]
        assert (best["parameters"], best["values"]) == (asked["parameters"], {"G/D ratio": 9.5})
        for page in ("/docs", "/sign-in"):
            assert server.http.get(page).status_code == 200
