"""Finds the experiment that an argument names, and the data that it needs."""

import json
import os
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from . import _core
from ._arguments import blaming
from ._data import Data, file_of, has_header, read
from ._work import finish

ASSETS = Path(__file__).parent / "assets"
USUAL_BASE = "http://localhost:8080/"
LESSON_NAME = re.compile(r"(?:#|[a-z]+://[^\s#]*#)?([a-z][a-z\d-]*)(?:/(\d+))?")

Experiment = Mapping[str, Any] | str | os.PathLike[str]
"""Settings or a lesson as a dict, a JSON file, a link, or a lesson's name."""


@dataclass(frozen=True)
class Source:
    experiment: str
    data: bytes | None = field(default=None, repr=False)
    test_data: bytes | None = field(default=None, repr=False)
    view: dict[str, Any] = field(default_factory=dict)

    def portable(self) -> "Source":
        """A path means nothing on another machine, so rows are carried along, or else named by their hash."""
        about, buffers = finish(_core.portable(self))
        return Source(json.dumps(about["experiment"]), next(iter(buffers), None), view=self.view)


def as_json(value: object) -> str:
    def plain(item: object) -> object:
        if isinstance(item, np.ndarray) and item.dtype.kind == "f":
            return np.where(np.isnan(item), np.array(None), item).tolist()
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        if isinstance(item, Mapping):
            return dict(item)
        if isinstance(item, os.PathLike):
            return os.fspath(item)
        if isinstance(item, range):
            return list(item)
        raise ValueError(f"{item!r} cannot be a setting")

    return json.dumps(value, default=plain, allow_nan=False)


def lessons() -> dict[str, str]:
    """The title of each built-in lesson, by the name that `run` and `Playground` take."""
    files = sorted((ASSETS / "lessons").glob("*.json"))
    return {file.stem: json.loads(file.read_bytes())["title"] for file in files}


def bundled(name: str) -> bytes:
    return next((ASSETS / "data").glob(f"{name}.*")).read_bytes()


def _open_lesson(name: str, number: int) -> dict[str, Any]:
    file = ASSETS / "lessons" / f"{name}.json"
    if not file.exists():
        raise ValueError(
            f"{name!r} is not a file, a link or a lesson. The lessons are {', '.join(lessons())}"
        )
    entries = json.loads(file.read_bytes())["experiments"]
    if not 1 <= number <= len(entries):
        raise ValueError(f"{name} has no experiment {number}; its last is {len(entries)}")
    entry = entries[number - 1]
    opened = json.loads(_core.open(json.dumps(entry["experiment"])))
    return {**opened, "view": {**entry.get("view", {}), "lesson": name}}


def _open(experiment: Experiment, has_data: bool) -> tuple[dict[str, Any], Path]:
    """Also gives the folder that its paths start from."""
    folder = Path()
    if isinstance(experiment, Mapping):
        keys = experiment.get("data", {})
        if has_data and "runs" in experiment and isinstance(keys, Mapping):
            is_named = keys.keys() & {"name", "rows", "file", "hash"}
            experiment = {**experiment, "data": keys if is_named else {"file": "data", **keys}}
        text = as_json(experiment)
    elif not isinstance(experiment, str | os.PathLike):
        raise ValueError(
            f"it must be a dict, a file, a link or a lesson's name, not {type(experiment).__name__}"
        )
    elif isinstance(experiment, os.PathLike) or os.path.isfile(experiment) or experiment.endswith(".json"):
        text, folder = _core.decode(read("experiment", experiment)), Path(experiment).parent
    else:
        text = experiment
    lesson = LESSON_NAME.fullmatch(text.strip())
    return (_open_lesson(lesson[1], int(lesson[2] or 1)) if lesson else json.loads(_core.open(text))), folder


def _own_keys(keys: dict[str, Any], data: Data, has_test_data: bool) -> dict[str, Any]:
    """The files take the arguments' names, which a refusal then starts with."""
    kept = {} if "name" in keys else {key: keys[key] for key in keys if key not in ("rows", "test_file")}
    reading = {"separator": ",", "decimal": ".", "skip": 0, "skip_last": 0, "header": True}
    test = {"test_file": "test_data"} if has_test_data else {}
    return {**kept, **(reading if has_header(data) else {}), "file": "data", **test}


def load(experiment: Experiment, data: Data = None, test_data: Data = None) -> Source:
    """`data` replaces the experiment's own, or is the file that its hash names."""
    with blaming("experiment"):
        opened, folder = _open(experiment, data is not None)
    for warning in opened["warnings"]:
        warnings.warn(warning, stacklevel=3)
    settings, needs = opened["experiment"], opened["needs"] or {"kind": None}
    view = {key: value for key, value in opened["view"].items() if value is not None}
    source = Source(json.dumps(settings), view=view)

    if data is not None:
        if needs["kind"] != "hash":
            settings["data"] = _own_keys(settings["data"], data, test_data is not None)
            view.pop("fingerprint", None)
        test = None if test_data is None else file_of("test_data", test_data)
        return Source(json.dumps(settings), file_of("data", data), test, view)
    if test_data is not None:
        raise ValueError("test_data needs data, the rows to train on")
    if needs["kind"] == "hash":
        raise ValueError(f"data is needed: the experiment names its rows by the hash {needs['name']}")
    if needs["kind"] == "bundled":
        return replace(source, data=bundled(needs["name"]))
    if needs["kind"] == "file":
        test = read("experiment", folder / needs["test_file"]) if needs["test_file"] else None
        return replace(source, data=read("experiment", folder / needs["name"]), test_data=test)
    return source
