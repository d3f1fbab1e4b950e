"""The examples in the README and the docs, each page from top to bottom against a server of its own.

A block marked `sh` or `python` is run, and one with `title="name"` is written to that file. One marked `bash` is for
commands that a test cannot run, such as an install.
"""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page):
    blocks = [token for token in tokens(page) if token.type == "fence"]
    return [block for block in blocks if block.info in ("sh", "python") or "title=" in block.info]


def anchors(page):
    parsed = tokens(page)
    headings = [parsed[index + 1].content for index, token in enumerate(parsed) if token.type == "heading_open"]
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, server, tmp_path, monkeypatch):
    for name, value in server.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "reader").mkdir()
    monkeypatch.chdir(tmp_path / "reader")
    namespace = {}
    for block in examples(page):
        lines_above = "\n" * (block.map[0] + 1)  # so that an error names the line of the page
        if block.info == "sh":
            subprocess.run(["bash", "-euxo", "pipefail", "-c", block.content], check=True, stdin=subprocess.DEVNULL)
        elif block.info == "python":
            exec(compile(lines_above + block.content, page, "exec"), namespace)
        else:
            Path(block.info.split('"')[1]).write_text(block.content, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    links = [link for child in inline if (link := child.attrs.get("href") or child.attrs.get("src"))]
    for link in links:
        if "://" not in link:
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link
