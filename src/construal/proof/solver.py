"""Calling Z3 so that a result depends only on the input, and an interrupt is never mistaken for one."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from fractions import Fraction
from threading import Event, Lock, Thread
from typing import Any, Literal

import z3

from construal.proof.smt import Translation

Status = Literal["consistent", "inconsistent", "unknown"]
Values = dict[Any, Fraction]
"""The value of each of a `Translation`'s symbols, by key. Booleans are 0 or 1."""

_MAX_INSTANTIATION_ROUNDS = 20
_POLL_SECONDS = 0.05


class Solver:
    """An incremental solver for one translation. It exists only inside `run_solver`."""

    def __init__(self, translation: Translation[Any], cancelled: Event, options: Mapping[str, int]) -> None:
        self._translation, self._cancelled = translation, cancelled
        self._context = z3.Context()  # a shared context would make models depend on earlier calls
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._solver.set("ctrl_c", False)  # Z3's SIGINT handler would turn the signal into `unknown`
        self._solver.set("mbqi.max_iterations", _MAX_INSTANTIATION_ROUNDS)
        for name, value in options.items():
            self._solver.set(name, value)
        self._solver.from_string(translation.text)
        self._model: Any = None

    def check(self, assumptions: Sequence[str], resource_limit: int) -> Status:
        """Check the Booleans named in `assumptions`. `resource_limit` is in Z3's deterministic units."""
        if self._cancelled.is_set():
            raise InterruptedError
        self._solver.set(rlimit=resource_limit)
        result = self._solver.check(*(z3.Bool(name, self._context) for name in assumptions))
        if result == z3.sat:
            self._model = self._solver.model()
            return "consistent"
        return "inconsistent" if result == z3.unsat else "unknown"

    def define_upper_bound(self, symbol: str, bound: int) -> str:
        """The name of a Boolean that, if assumed, keeps the integer `symbol` at or below `bound`."""
        name = f"{symbol}<={bound}"
        self._solver.add(z3.Implies(z3.Bool(name, self._context), z3.Int(symbol, self._context) <= bound))
        return name

    def get_value(self, symbol: str) -> Fraction:
        """The value of the integer `symbol` in the last model found."""
        return _to_fraction(self._model.eval(z3.Int(symbol, self._context), model_completion=True))

    def get_core(self) -> set[str]:
        """The assumptions that the last refutation used."""
        return {assumption.decl().name() for assumption in self._solver.unsat_core()}

    def get_values(self) -> Values:
        """The last model found. A symbol that it leaves unconstrained is 0."""
        model = self._model
        assigned = {symbol.name(): symbol for symbol in model.decls()}
        return {
            key: _to_fraction(model[assigned[name]]) if name in assigned else Fraction()
            for key, name in self._translation.symbols.items()
        }

    def interrupt(self) -> None:
        self._context.interrupt()


def run_solver[T](
    translation: Translation[Any], task: Callable[[Solver], T], options: Mapping[str, int] | None = None
) -> T:
    """Run `task` in a thread, and cancel it if a signal handler raises an exception in the calling thread.

    Every Z3 object lives and dies in that thread. In the main thread, a `KeyboardInterrupt` would wait for
    the native call to return, and be discarded if it was raised in one of Z3's finalizers. `options` are
    Z3 solver parameters.
    """
    future: Future[T] = Future()
    cancelled, lock = Event(), Lock()
    active: list[Solver] = []

    def run_task() -> None:
        try:
            active.append(Solver(translation, cancelled, options or {}))
            try:
                result = task(active[0])
            finally:
                with lock:
                    active.clear()
            future.set_result(result)
        except BaseException as error:
            future.set_exception(error)

    thread = Thread(target=run_task, name="z3")
    try:
        thread.start()
        while not future.done():  # a wait without a timeout misses a signal delivered to another thread
            wait([future], _POLL_SECONDS)
    except BaseException:
        cancelled.set()
        while thread.is_alive():  # Z3 ignores an interrupt that precedes the start of a check
            with lock:
                if active:
                    active[0].interrupt()
            thread.join(_POLL_SECONDS)
        raise
    return future.result()


def _to_fraction(value: Any) -> Fraction:
    if z3.is_bool(value):
        return Fraction(z3.is_true(value))
    return Fraction((value.approx(20) if z3.is_algebraic_value(value) else value).as_string())
