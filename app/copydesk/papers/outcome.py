"""What a reproduction leaves: results.json, report.html and a table for the terminal."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rich.table import Table

from copydesk.training.evaluation.metrics import Estimate, Summary
from copydesk.training.evaluation.report import Report, number


@dataclass(frozen=True)
class Result:
    """One experiment. `paper` is None where the authors gave no figure, and `test` has all of ours."""

    name: str
    about: str
    paper: float | None
    metric: str
    test: Summary
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def ours(self) -> Estimate:
        return getattr(self.test, self.metric)

    def to_dict(self) -> dict[str, Any]:
        head = {"name": self.name, "paper": self.paper, "ours": self.ours.value}
        rest = {"interval": [self.ours.low, self.ours.high], "metric": self.metric, "about": self.about}
        return head | rest | self.details | {"test": self.test}


@dataclass(frozen=True)
class Comparison:
    """A figure of the paper's beside ours."""

    name: str
    paper: float | None
    ours: Estimate

    @property
    def place(self) -> str:
        """Where the paper's figure lies against our interval."""
        if self.paper is None:
            return ""
        return "below" if self.paper < self.ours.low else "above" if self.paper > self.ours.high else "inside"


@dataclass(frozen=True)
class Outcome:
    """`facts` goes into results.json beside the experiments, and `further` is printed after them."""

    results: list[Result]
    report: Report
    facts: dict[str, Any]
    further: list[Comparison] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        self.report.write(folder / "report.html")
        content = {"experiments": [result.to_dict() for result in self.results], **self.facts}
        (folder / "results.json").write_text(json.dumps(content, indent=2, default=asdict) + "\n")

    def table(self) -> Table:
        table = Table("Experiment", "Paper", "Ours", "95% interval", "Paper is", box=None)
        for row in (*(Comparison(r.name, r.paper, r.ours) for r in self.results), *self.further):
            ours = number(row.ours)
            table.add_row(row.name, number(row.paper).text, ours.text, ours.note, row.place)
        return table
