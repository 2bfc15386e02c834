"""Recipes: TOML files that say which data, feature families and classifiers make a bundle."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from copydesk.errors import InputError
from copydesk.features import FAMILIES
from copydesk.model.calibration import CALIBRATIONS
from copydesk.model.detector import Limits
from copydesk.model.estimators import ESTIMATORS

Kind = Literal["ngram", "generated", "fabricated"]
Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0)]
Spec = dict[str, Any]

_BUILT_IN = files("copydesk.training") / "recipes"


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Writer(_Table):
    """A pretrained model that writes a source's rows. `{}` in a prompt stands for a real article's subject."""

    model: str
    rows: int = Field(gt=0)
    subjects: list[str] = Field(min_length=1)
    prompts: list[str] | None = Field(default=None, min_length=1)
    tokens: int = Field(default=200, gt=0)
    temperatures: tuple[Annotated[float, Field(gt=0)], Annotated[float, Field(gt=0)]] = (0.6, 1.0)


class Source(_Table):
    """How one data file is used. docs/training.md explains each field."""

    use: dict[Kind, Weight] = {"ngram": 1, "generated": 1, "fabricated": 1}
    background: bool = False
    split_by: str = "group"
    fold: int | dict[str, int] = {}
    reserve: Share | list[str] = 0.25
    omit: list[str] = []
    only_real: bool = False
    domain: str | None = None
    balance: bool = False
    repairs: list[tuple[re.Pattern[str], str]] = []
    satire: list[str] = []
    writer: Writer | None = None
    credit: str = ""

    @property
    def is_reserved_whole(self) -> bool:
        """Whether its reserved rows share no file or outlet with those that are not reserved."""
        return self.reserve == 1 or isinstance(self.reserve, list) or self.split_by != "group"


class Sampling(_Table):
    """How one kind's training pieces are drawn."""

    teach: int = Field(default=40_000, gt=0)
    stack: int = Field(default=12_000, gt=0)
    lengths: tuple[int, int] = (30, 1000)
    whole: Share = 0.4
    domains: dict[str, Weight] = {}
    emphasis: dict[str, Weight] = {}
    heads: dict[str, Weight] = {}
    also_real: list[str] = []
    salad: int = Field(default=0, ge=0)
    scrambled: int = Field(default=0, ge=0)
    roundups: int = Field(default=0, ge=0)
    cut_off: Share = 0
    transcripts: Share = 0
    misspelt: Share = 0
    weighted: bool = True


class Stage(_Table):
    """One SVM. Cross-validation chooses among its classifiers."""

    families: list[str] = Field(min_length=1)
    classifiers: list[Spec] = Field([{"type": "svm"}], min_length=1)


class SecondStage(Stage):
    """With `new_sources`, it is fitted only on files and outlets that were reserved whole."""

    new_sources: bool = False
    calibration: Spec | None = None


class KindPlan(_Table):
    samples: Sampling = Sampling()
    short: Stage
    long: Stage
    second: SecondStage | None = None
    calibration: Spec = {"type": "platt", "by_length": True}
    limits: Limits = Limits()

    @property
    def stages(self) -> list[Stage]:
        return [stage for stage in (self.short, self.long, self.second) if stage]

    @property
    def families(self) -> list[str]:
        return list(dict.fromkeys(name for stage in self.stages for name in stage.families))


class LanguagePlan(_Table):
    families: dict[str, Spec] = {}
    kinds: dict[Kind, KindPlan] = Field(min_length=1)
    # Families that are taken from the default bundle as they are, and not fitted again.
    carried: list[str] = []

    def spec(self, name: str) -> Spec:
        """A family's table. One with no table has its type's name and default settings."""
        return {"type": name, **self.families.get(name, {})}

    @model_validator(mode="after")
    def _parts_exist(self) -> Self:
        for plan in self.kinds.values():
            CALIBRATIONS.create(plan.calibration)
            for stage in plan.stages:
                for name in stage.families:
                    FAMILIES.create(self.spec(name))
                for classifier in stage.classifiers:
                    ESTIMATORS.create(classifier)
        return self


class Recipe(_Table):
    """With no `languages`, `default` serves every language and kind that the data has."""

    name: str = Field(pattern=r"^[\w.-]+$")
    seed: int = Field(default=0, ge=0)
    folds: int = Field(4, ge=2)
    prior: float = Field(0.1, gt=0, lt=1)
    shares: dict[Kind, Annotated[float, Field(gt=0)]] = Field(
        {"ngram": 0.1, "generated": 0.6, "fabricated": 0.3}, min_length=3
    )
    scrub: bool = True
    # How many real pieces the bundle remembers, as vectors, for `learn`.
    remember: int = Field(default=3000, ge=0)
    # A folder beside the data, in which to find the background when the data holds none.
    background_beside: str = ""
    notes: str = ""
    generators: dict[str, re.Pattern[str]] = {}
    left_out: dict[str, re.Pattern[str]] = {}
    sources: dict[str, Source] = {}
    other_sources: Source = Source()
    default: LanguagePlan
    languages: dict[str, LanguagePlan] = {}

    def source(self, name: str) -> Source:
        return self.sources.get(name, self.other_sources)

    def plan(self, language: str) -> LanguagePlan:
        return self.languages.get(language, self.default)


def built_in_names() -> list[str]:
    return sorted(
        path.name.removesuffix(".toml") for path in _BUILT_IN.iterdir() if path.name.endswith(".toml")
    )


def load_recipe(name: str | Path) -> Recipe:
    """A built-in recipe by its name, or the recipe in a TOML file."""
    path = _BUILT_IN / f"{name}.toml" if name in built_in_names() else Path(name)
    try:
        return parse_recipe(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise InputError(
            "invalid_recipe",
            f"The recipe {name} cannot be read ({error.strerror}). Name a TOML file or one of "
            f"{', '.join(built_in_names())}.",
        ) from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError("invalid_recipe", f"The recipe {name} is not valid TOML: {error}") from error


def parse_recipe(table: dict[str, Any]) -> Recipe:
    """The recipe in a TOML table. Each entry of `languages` overrides the top-level `families` and `kinds`."""
    table = dict(table)
    default = {key: table.pop(key) for key in ("families", "kinds") if key in table}
    languages = table.pop("languages", {})
    if isinstance(languages, dict):
        languages = {code: _merged(default, overrides) for code, overrides in languages.items()}
    try:
        return Recipe.model_validate({**table, "default": default, "languages": languages})
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])).removeprefix("default").lstrip(".") or "the recipe"
        message = fault["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError("invalid_recipe", f"In {where}: {message}.") from None


def _merged(base: Any, overrides: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(overrides, dict)):
        return overrides
    return base | {key: _merged(base.get(key), value) for key, value in overrides.items()}
