"""A study, and sheets to import into it."""

import csv
import io
from dataclasses import dataclass

from openpyxl import Workbook

GRAPHENE = {
    "name": "graphene",
    "parameters": [
        {"name": "power", "type": "integer", "low": 10, "high": 5550, "unit": "mW"},
        {"name": "time", "type": "continuous", "low": 0.5, "high": 20000, "unit": "ms"},
        {"name": "gas", "type": "categorical", "choices": ["Air", "Argon", "Nitrogen"]},
    ],
    "objectives": [{"name": "ratio", "goal": "maximize"}],
}
HEADER = "power,time,gas,ratio"


def text(*lines):
    return "".join(f"{line}\n" for line in lines).encode()


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def workbook(*rows, formats=None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    return saved(book)


def records(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def from_records(rows):
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue().encode()


@dataclass
class Lab:
    """One study through the HTTP API."""

    api: object
    path: str

    @classmethod
    def create(cls, api, **changes):
        definition = GRAPHENE | changes
        assert api.post("/v1/studies", json=definition).status_code == 201
        return cls(api, f"/v1/studies/{definition['name']}")

    def call(self, method, path="", **request):
        answer = self.api.request(method, self.path + path, **request)
        assert answer.is_success, answer.text
        return answer

    def send(self, content, **options):
        return self.call("POST", "/import", content=content, params=options).json()

    def counts(self, content, **options):
        report = self.send(content, **options)
        return report["added"], report["updated"], report["skipped"]

    def refusal(self, content, status=422, **options):
        """The messages by place. Nothing may have been stored."""
        before = self.export("json")
        answer = self.api.post(f"{self.path}/import", content=content, params=options)
        assert answer.status_code == status, answer.text
        assert self.export("json") == before
        return {fault["field"]: fault["message"] for fault in answer.json()["errors"]}

    def export(self, format, **options):
        return self.call("GET", "/export", params={"format": format, **options}).content

    def trials(self):
        return self.call("GET", "/trials", params={"limit": 10_000}).json()["trials"]

    def results(self):
        return [trial["values"].get("ratio") for trial in self.trials()]

    def ask(self, count=1):
        return self.call("POST", "/ask", json={"count": count}).json()["trials"]

    def correct(self, number, **changes):
        self.call("PATCH", f"/trials/{number}", json={"reason": "a typo", **changes})
