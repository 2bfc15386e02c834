"""Fits one language's feature families, and measures samples with them without leaking their labels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property

import numpy as np

from copydesk.cpus import available_cpus
from copydesk.errors import InputError
from copydesk.features import FAMILIES
from copydesk.features.family import Family, Sample
from copydesk.features.part import Floats
from copydesk.text.article import Article
from copydesk.training.data.sampling import Pool
from copydesk.training.progress import announce, track
from copydesk.training.recipe import Kind, LanguagePlan
from copydesk.training.stages import Stages, digest


class Workshop:
    """`families` holds each family that has been asked for, fitted and ready to serve."""

    def __init__(
        self,
        plan: LanguagePlan,
        background: Sequence[Article],
        pools: Mapping[str, Pool],
        stages: Stages,
        foreign_pools: Callable[[Kind], Iterable[Pool]] = lambda kind: (),
    ) -> None:
        self.families: dict[str, Family] = {}
        self._plan, self._background, self._pools, self._stages = plan, background, pools, stages
        self._foreign_pools = foreign_pools
        self._keys: dict[str, str] = {}
        self._teaching: dict[str, list[Sample]] = {}

    def measure(self, names: Sequence[str], samples: Sequence[Sample]) -> Floats:
        """A row of the named families' features for each sample, from fits that did not see its label."""
        about = digest(samples=samples)
        matrices = [self._measure(name, samples, about) for name in names]
        kind = samples[0].kind
        return np.hstack(
            [m[:, self.families[name].columns(kind)] for name, m in zip(names, matrices, strict=True)]
        )

    def family(self, name: str) -> Family:
        """The named family, fitted."""
        if name not in self.families:
            family = self._unfitted(name)
            self.families[name] = self._stages.family(
                self._key(name), family, lambda: self._fit(name, family)
            )
        return self.families[name]

    def _measure(self, name: str, samples: Sequence[Sample], about: str) -> Floats:
        twin = self._unfitted(name)

        def compute() -> Floats:
            if twin.supervised and not twin.fitted_once:
                announce(f"Fitting {name}, once for each fold")
                return twin.held_out(self._lessons(name), samples)
            family = self.family(name)
            # Only the slowest families spend their time outside the interpreter's lock.
            with ThreadPoolExecutor(available_cpus() if family.fitted_once else 1) as threads:
                articles = [sample.article for sample in samples]
                rows = (
                    threads.map(family.transform, articles)
                    if family.fitted_once
                    else family.transform_many(articles)
                )
                return np.array(list(track(rows, f"Measuring {name}", len(samples))))

        matrix = self._stages.matrix(f"{self._key(name)}-{digest(twin.settings, about)}", compute)
        if twin.state:
            self.families[name] = self._stages.family(self._key(name), twin, lambda: None)
        self.family(name)
        return matrix

    def _unfitted(self, name: str) -> Family:
        return FAMILIES.create(self._plan.spec(name))

    def _fit(self, name: str, family: Family) -> None:
        if type(family).fit is Family.fit:
            return
        if not (family.supervised or self._background):
            raise InputError(
                "no_background",
                f"The family '{name}' learns from real news, and there is none. Add files of real articles, "
                "and set background = true for them in the recipe.",
            )
        announce(f"Fitting {name}")
        family.fit(self._background, self._lessons(name) if family.supervised else [])

    def _lessons(self, name: str) -> list[Sample]:
        """The samples of every kind that uses the family."""
        if name not in self._teaching:
            family = self._unfitted(name)
            kinds = [
                kind
                for kind, plan in self._plan.kinds.items()
                if kind in self._pools and any(name in stage.families for stage in plan.stages)
            ]
            samples = [
                s for kind in kinds for s in self._pools[kind].teaching(with_reserved=not family.fitted_once)
            ]
            if family.multilingual:
                pools = [pool for kind in kinds for pool in self._foreign_pools(kind)]
                samples += [replace(sample, fold=-1) for pool in pools for sample in pool.teaching()]
            self._teaching[name] = samples
        return self._teaching[name]

    def _key(self, name: str) -> str:
        if name not in self._keys:
            family = self._unfitted(name)
            data = digest(samples=self._lessons(name)) if family.supervised else self._background_digest
            spec = {k: v for k, v in FAMILIES.describe(family).items() if k not in family.reading_settings}
            self._keys[name] = f"{name}-{digest(spec, data)}"
        return self._keys[name]

    @cached_property
    def _background_digest(self) -> str:
        return digest(articles=self._background)
