import csv
from pathlib import Path

import pytest

from probo.cli import research

SMALL = ("--repeats", 2, "--initial", 4, "--iterations", 3, "--jobs", 1)
ROWS = [
    (step / 4, gas, 10 - (step / 4 - 2) ** 2 + 5 * (gas == "Argon")) for step in range(17) for gas in ("Air", "Argon")
]
TABLE = "time (s),gas,yield ($)\n" + "".join(f"{time},{gas},{result}\n" for time, gas, result in ROWS)
STUDY = """
name = "short"
parameters = [{ name = "time", type = "continuous", low = 0, high = 0.5, unit = "s" }]
objectives = [{ name = "yield", goal = "minimize", unit = "$" }, { name = "cost", goal = "minimize" }]
"""


def read(file):
    with Path(file).open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_simulate_writes_paths_with_intervals_and_a_plot(probo):
    out = probo("simulate", "branin-2d", "--method", "authors", "--method", "probo", "--raw", *SMALL).out
    rows = read("simulation/paths.csv")
    assert len({row["method"] for row in rows}) == 10
    assert len(rows) == 10 * 7
    assert all(0.39 < float(row["low"]) <= float(row["mean"]) + 1e-9 <= float(row["high"]) + 2e-9 for row in rows)
    assert Path("simulation/paths.png").read_bytes().startswith(b"\x89PNG")
    assert "glcb-10-100" in out


def test_a_table_with_semicolons_and_decimal_commas_gives_the_paths_of_a_plain_one(probo):
    Path("plain.csv").write_text(TABLE)
    Path("german.csv").write_text(TABLE.replace(",", ";").replace(".", ","))
    for name in "plain", "german":
        err = probo("simulate", f"{name}.csv", "--out", name, *SMALL).err
    assert "Maximise yield ($) over the tried ranges of time, gas" in err
    assert read("plain/paths.csv") == read("german/paths.csv")
    assert 12 < float(read("plain/paths.csv")[6]["mean"]) <= 15


def test_a_study_file_sets_the_space_and_the_goal(probo):
    Path("runs.csv").write_text(TABLE)
    Path("short.toml").write_text(STUDY)
    probo("simulate", "runs.csv", "--study", "short.toml", "--objective", "yield", "--method", "ei", *SMALL)
    assert float(read("simulation/paths.csv")[-1]["mean"]) < 10


def test_sensitivity_writes_mop_and_ad_for_a_function_and_a_table(probo):
    Path("runs.csv").write_text(TABLE)
    assert "sum" in probo("sensitivity", "forrester-1d", "runs.csv", *SMALL).out
    assert len(read("sensitivity/mop.csv")) == 2 * 4 * 5 * 3
    assert sum(float(row["relative_ad"]) for row in read("sensitivity/ad.csv")) == pytest.approx(8)
    assert Path("sensitivity/relative_ad.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("table", "arguments", "cause"),
    [
        (TABLE, ["branin"], "branin-2d"),
        (TABLE, ["branin-2d", "--method", "glcb"], "glcb-RHO-C"),
        (TABLE, ["branin-2d", "--method", "probo:tau=-1"], "0 or more"),
        (
            TABLE.replace("gas", "cost").replace("Argon", "1").replace("Air", "2"),
            ["runs.csv", "--study", "short.toml"],
            "--objective",
        ),
        (TABLE, ["branin-2d", "--objective", "y"], "for a table"),
        (TABLE.replace("14.0", "abc", 1), ["runs.csv"], "row 11"),
        ("\n".join(TABLE.splitlines()[:6]), ["runs.csv"], "10 or more"),
        (TABLE.replace("time", "delay"), ["runs.csv", "--study", "short.toml", "--objective", "yield"], "'time'"),
        (TABLE.replace("\n0.5,", "\n,"), ["runs.csv", "--study", "short.toml", "--objective", "yield"], "row 6"),
    ],
    ids=lambda value: value if len(value) < 20 and isinstance(value, str) else "",
)
def test_bad_input_is_named_and_nothing_is_written(probo, table, arguments, cause):
    Path("runs.csv").write_text(table)
    Path("short.toml").write_text(STUDY)
    assert cause in probo("simulate", *arguments, code=2).err
    assert not Path("simulation").exists()


@pytest.mark.parametrize("command", ["simulate", "sensitivity"])
def test_without_the_extra_the_message_says_how_to_install_it(probo, monkeypatch, command):
    monkeypatch.setattr(research, "find_spec", lambda name: name != "matplotlib")
    assert 'pip install ".[research]"' in probo(command, "branin-2d", code=1).err
