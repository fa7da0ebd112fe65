"""Runs a plugin's file, and declares its solvers to bench/execute/python/loading.c."""

import hashlib
import inspect
import platform
import sys
from importlib import machinery
from pathlib import Path
from types import ModuleType
from typing import Any

from .options import Choice, Integer, Option
from .plugin import Solver, Takes

_ITERATIONS = Integer(100, most=10**7, help="most iterations in one search")
_FORMS = (None, "textbook", "enhanced", "own")  # as ikb_form
_PRECISIONS = ("f64", "f32")  # as ikb_precision


class Mistake(Exception):
    """A plugin breaks a rule of the interface. The message says all, without a traceback."""


def run_file(path: Path) -> ModuleType:
    """As a script is run, so that it can import the files beside it, but not as `__main__`."""
    folder = str(path.parent)
    sys.path.insert(0, folder)
    # A plain NAME.so there is a plugin in C, and must not hide the package of that name.
    tagged = [each for each in machinery.EXTENSION_SUFFIXES if each != ".so"]
    sys.path_importer_cache[folder] = machinery.FileFinder(
        folder, (machinery.ExtensionFileLoader, tagged), (machinery.SourceFileLoader, [".py"])
    )
    module = sys.modules["ikbench_plugin"] = ModuleType("ikbench_plugin")
    module.__file__ = str(path)
    # From the source: cached bytecode may miss an edit that was made within a second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))  # noqa: S102
    return module


def solvers_of(module: ModuleType) -> list[type[Solver]]:
    classes = [each for each in vars(module).values() if isinstance(each, type)]
    found = [each for each in classes if issubclass(each, Solver) and "name" in vars(each)]
    if not found:
        raise Mistake(
            "it has no subclass of ikbench.Solver with a `name`; "
            "'ikbench new-solver NAME --python' writes one"
        )
    return list(dict.fromkeys(found))


def defines(solver: type[Solver], function: str) -> bool:
    return getattr(solver, function) is not getattr(Solver, function)


def options_of(solver: type[Solver]) -> dict[str, Option[Any]]:
    names = dict.fromkeys(name for each in reversed(solver.__mro__) for name in vars(each))
    members = {name: getattr(solver, name, None) for name in names}
    options = {name: each for name, each in members.items() if isinstance(each, Option)}
    if solver.iterative and defines(solver, "solve_batch"):
        options.setdefault("iterations", _ITERATIONS)
    return options


def _declare_option(name: str, option: Option[Any]) -> dict[str, Any]:
    try:
        if hasattr(Solver, name) or name in Solver.__annotations__:
            raise ValueError("a solver uses that name for something else")
        numbers = [repr(float(each)) for each in (option.encode(option.initial), *option.ranges())]
    except (TypeError, ValueError, OverflowError) as error:
        raise Mistake(f"option '{name}': {error}") from None
    return {
        **dict(zip(("initial", "least", "most", "tune_least", "tune_most"), numbers, strict=True)),
        "name": name,
        "kind": option.kind,
        "help": str(option.help),
        "choices": "|".join(option.choices) if isinstance(option, Choice) else None,
    }


def _declare_textbook(solver: type[Solver]) -> list[dict[str, Any]]:
    options = options_of(solver)
    declared = []
    for role, values in enumerate((solver.textbook, solver.textbook_parameters)):
        for name, value in values.items():
            if name not in options:
                raise Mistake(f"its textbook form sets '{name}', which is none of its options")
            declared.append(
                {"option": name, "value": repr(options[name].encode(value)), "role": role}
            )
    return declared


def _index(solver: type[Solver], attribute: str, allowed: tuple[str | None, ...]) -> int:
    value = getattr(solver, attribute)
    if value not in allowed:
        raise Mistake(f"its {attribute} must be one of {allowed}, not {value!r}")
    return allowed.index(value)


def _declare_solver(solver: type[Solver]) -> dict[str, Any]:
    if defines(solver, "solve") == defines(solver, "solve_batch"):
        raise Mistake("it must define either solve or solve_batch")
    if not isinstance(solver.takes, Takes) or not solver.takes:
        raise Mistake("its `takes` must be members of ikbench.Takes, joined by |")
    texts = {key: getattr(solver, key) for key in ("name", "source", "title", "departures")}
    for key, text in texts.items():
        if not isinstance(text, str | None):
            raise Mistake(f"its {key} must be a string, not {text!r}")
    return {
        **texts,
        "summary": inspect.cleandoc(solver.__doc__ or "").partition("\n")[0].removesuffix("."),
        "options": [_declare_option(*each) for each in options_of(solver).items()],
        "flags": bool(solver.iterative)
        + 2 * bool(solver.black_box)
        + 4 * bool(solver.keeps_speeds),
        "precision": _index(solver, "precision", _PRECISIONS),
        "takes": int(solver.takes),
        "form": _index(solver, "form", _FORMS),
        "textbook": _declare_textbook(solver),
        "takes_batches": defines(solver, "solve_batch"),
        "takes_clips": defines(solver, "solve_clip"),
        "lists": defines(solver, "solve_all"),
    }


def _build(path: Path) -> int:
    """Hashes the file, and the modules and packages that it has imported from its folder."""
    files = {path}
    for name, module in list(sys.modules.items()):
        file = Path(inspect.getattr_static(module, "__file__", None) or "")
        top = path.parent / name.partition(".")[0]
        if top.name != "ikbench" and (file == top.with_suffix(".py") or top in file.parents):
            files.add(file)
    digest = hashlib.sha256()
    for file in [path, *sorted(files - {path})]:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return int.from_bytes(digest.digest()[:8], "little", signed=True)


def _runtime(module: ModuleType) -> str:
    named = (each.__name__ for each in vars(module).values() if isinstance(each, ModuleType))
    packages = sorted({"numpy", *(name.partition(".")[0] for name in named)} - {"ikbench"})
    versions = {
        name: getattr(sys.modules.get(name), "__version__", None)
        for name in packages
        if name not in sys.stdlib_module_names
    }
    known = [f"{name} {version}" for name, version in versions.items() if version]
    return ", ".join([f"Python {platform.python_version()}", *known])


def declare(module: ModuleType, path: Path) -> dict[str, Any]:
    solvers = []
    for solver in solvers_of(module):
        try:
            solvers.append(_declare_solver(solver))
        except Mistake as mistake:
            raise Mistake(f"class {solver.__name__}: {mistake}") from None
    return {"solvers": solvers, "runtime": _runtime(module), "build": _build(path)}
