"""A model, and saying tables with it."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal, TypeAlias, TypeVar

from sentplan_local import _native
from sentplan_local._cells import Table, Texts, is_frame, spell

T = TypeVar("T")

FilePath: TypeAlias = str | os.PathLike[str]

# Only a few parts of so many rows are held as Python's objects at a time, and Ctrl-C is noticed between them.
PART_ROWS, PARTS_AT_ONCE = 1 << 14, 3


class Model:
    """Rules that turn rows into texts, from `learn` or `load`. It never changes, and may be shared and pickled."""

    def __init__(self, native: _native.Model) -> None:
        self._native = native

    @property
    def fields(self) -> list[str]:
        """The columns that a table must have, in lower case."""
        return self._native.fields()

    @property
    def rules(self) -> str:
        """The rules, as the text of a rule file that `load` reads."""
        return self._native.rules()

    def generate(
        self,
        table: T,
        *,
        trust: Literal["approved", "attested", "recombined", "any"] = "any",
        max_doubt: float | None = None,
        guess: bool = False,
        strict: bool = False,
        sample_seed: int | None = None,
        context: Mapping[str, Any] | None = None,
        threads: int | None = None,
    ) -> T:
        """A table of the same kind that also has the columns `text`, `trust`, `doubt` and `error`.

        A row that cannot be said has only its error. A table that lacks one of the fields is refused.

        Args:
            table: The rows. It is not changed.
            trust: The least trust that is accepted.
            max_doubt: The most doubt that is accepted. The default is 0.5, or 1 with `guess`.
            guess: Word what the rules cannot say from its own spelling.
            strict: Fail rather than guess, or leave out a value.
            sample_seed: Draw texts by weight, for variety. The same seed gives the same draw.
            context: Circumstances, such as `{"user": "child"}`, for each row that does not give its own.
            threads: How many threads to use. The default is one for each core.
        """
        rows = Table(table)
        # An empty list has no columns to check.
        names = rows.names if rows.height or is_frame(table) else self.fields
        keywords = {
            "trust": trust,
            "max_doubt": max_doubt,
            "guess": guess,
            "strict": strict,
            "sample_seed": sample_seed,
            "context": {name: spell(value)[0] for name, value in (context or {}).items()},
            "threads": threads,
        }
        said: T = rows.with_texts(_parts(_native.Speaker(self._native, names, keywords), rows, threads))
        return said

    def save(self, path: FilePath) -> None:
        """Writes a model file, which the command line and the server read too. It holds the examples."""
        self._native.save(path)

    def __reduce__(self) -> tuple[Callable[[bytes], "Model"], tuple[bytes]]:
        return _unpickled, (self._native.to_bytes(),)

    def __repr__(self) -> str:
        return f"<sentplan_local.Model of {', '.join(self.fields)}>"


def load(path: FilePath) -> Model:
    """Opens a model file or a rule file."""
    os.stat(path)  # A file that is not there raises what it does anywhere in Python.
    return Model(_native.Model.load(path))


def _unpickled(content: bytes) -> Model:
    return Model(_native.Model.from_bytes(content))


def _parts(speaker: _native.Speaker, rows: Table, threads: int | None) -> Iterator[Texts]:
    """There is always one, so that even an empty table gets its columns."""
    needed = [speaker.reads(index) for index in range(len(rows.names))]

    def say(start: int) -> Texts:
        stop = min(start + PART_ROWS, rows.height)
        columns = [rows.column(index, start, stop) if is_needed else [] for index, is_needed in enumerate(needed)]
        texts, trusts, doubts, errors = speaker.say(columns, stop - start)
        return texts, trusts, doubts, errors

    starts = range(0, max(rows.height, 1), PART_ROWS)
    if len(starts) == 1 or threads == 1:
        yield from map(say, starts)
        return
    # While Python takes one part apart, or puts its texts together, the engine says another.
    with ThreadPoolExecutor(PARTS_AT_ONCE) as pool:
        pending: deque[Future[Texts]] = deque()
        for start in starts:
            pending.append(pool.submit(say, start))
            if len(pending) == PARTS_AT_ONCE:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
