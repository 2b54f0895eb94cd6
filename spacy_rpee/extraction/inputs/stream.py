"""The documents in a user's files, folders and standard input."""

import codecs
import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile

from ...errors import RpeeError
from ...files.atomic import checksum_of_files, naming_full_temporary_folder
from ...files.reading import STDIO, name_of
from ..notes import Notes
from .date_column import Dating
from .discovery import find_files
from .readers import input_format, read_source
from .source import InputDocument, InputFile, InputOptions
from .survey import Survey

_Documents = Iterator[InputDocument]
# A trial with --limit looks this much further for a date that shows the order of day and month.
_READ_PAST_LIMIT = 10_000


class Inputs:
    """Documents in order, to go through once. Each has an id. Those that cannot be read are skipped.

    The first is read at once, so that a wrong path or column shows before a model has been loaded.
    """

    def __init__(self, paths: Sequence[Path], options: InputOptions, notes: Notes) -> None:
        _check_encoding(options.encoding)
        self.notes = notes
        self._options = options
        files = find_files(paths, options.from_format, notes)
        self._sources = [InputFile(path, name, options, notes) for path, name in files]
        self._dating = Dating(options, notes)
        rest = self._read(self._sources, self._dating)
        first = list(islice(rest, 1))
        if not first and notes.n_skipped:
            raise RpeeError("No document could be read.")
        self._documents: Iterator[InputDocument] = chain(first, rest)
        if first and options.date_column is not None:
            if not (self.has_pipe and self._dating.has_column):
                self.survey  # noqa: B018 (it reads all the dates, so that a fault shows before any work)
            self._dating.check()

    def __iter__(self) -> Iterator[InputDocument]:
        return self._documents

    @property
    def paths(self) -> list[Path]:
        return [source.path for source in self._sources]

    @property
    def has_pipe(self) -> bool:
        return not all(map(_is_file, self.paths))

    def settings(self) -> dict[str, object]:
        """All that the documents depend on, but for pipes and for files of which only the start is read."""
        options = self._options
        files = ((source.path, source.name) for source in self._sources if _is_file(source.path))
        return {
            "the input": None if options.limit else checksum_of_files(files),
            "--from": options.from_format and input_format(options.from_format),
            "--text-column": options.text_column,
            "--id-column": options.id_column,
            "--date-column": options.date_column,
            "--date-order": options.date_order,
            "--encoding": codecs.lookup(options.encoding).name,
            "--limit": options.limit,
        }

    @cached_property
    def survey(self) -> Survey:
        """Ask before iterating. It reads files a second time, and moves a pipe to a temporary file."""
        survey = Survey()
        if self.has_pipe:
            documents, self._documents = _held(self._documents)
        else:
            self._dating = Dating(self._options, Notes())
            documents = self._read(list(map(_quiet, self._sources)), self._dating)
        for document in documents:
            survey.add(document.record)
        return survey

    def fix_columns(self) -> Survey:
        """The survey, for a table. A document that comes too late for it, and does not fit, is reported."""
        survey = self.survey
        self._documents = self._fitting(survey, self._documents)
        return survey

    def _fitting(self, survey: Survey, documents: Iterator[InputDocument]) -> Iterator[InputDocument]:
        for document in documents:
            if (name := survey.misfit(document.record)) is None:
                yield document
            else:
                self.notes.skip(
                    f"{document.place}: it was added or changed during the run, and the table has no column "
                    f"that holds its {name!r}. Run the command again once the file is complete."
                )

    def _read(self, sources: Sequence[InputFile], dating: Dating) -> Iterator[InputDocument]:
        def documents_in(source: InputFile) -> Iterator[InputDocument]:
            documents = _documents_in(source, is_alone=len(sources) == 1)
            return dating.dated(documents, partial(_look_ahead, source)) if self._options.dates else documents

        yield from islice(chain.from_iterable(map(documents_in, sources)), self._options.limit)
        dating.report()


def _is_file(path: Path) -> bool:
    return path != STDIO and path.is_file()


def _quiet(source: InputFile) -> InputFile:
    """For a second reading, which must not tell the faults again."""
    return replace(source, notes=Notes())


def _documents_in(source: InputFile, *, is_alone: bool = False) -> Iterator[InputDocument]:
    has_document = False
    try:
        for document in read_source(source):
            has_document = True
            yield document
    except (RpeeError, OSError) as error:
        fault = str(error) if isinstance(error, RpeeError) else f"{name_of(source.path)}: {error}"
        if is_alone and not has_document:
            raise RpeeError(fault) from None
        source.notes.skip(fault)


def _look_ahead(source: InputFile, rest: _Documents) -> tuple[_Documents, _Documents]:
    limit = source.options.limit
    if _is_file(source.path):
        return islice(_documents_in(_quiet(source)), limit and limit + _READ_PAST_LIMIT), rest
    return _held(islice(rest, limit))


def _held(documents: _Documents) -> tuple[_Documents, _Documents]:
    """The documents twice, through a temporary file. The first must be used up before the second."""
    with naming_full_temporary_folder(), ExitStack() as on_failure:
        held = on_failure.enter_context(TemporaryFile("w+", encoding="ascii"))
        for document in documents:
            print(json.dumps(document), file=held)
        held.flush()
        on_failure.pop_all()

    def read_back(then: AbstractContextManager[object]) -> _Documents:
        with then:
            held.seek(0)
            yield from (InputDocument(*json.loads(line)) for line in held)

    return read_back(nullcontext()), read_back(held)


def _check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise RpeeError(f"{encoding!r} is not an encoding. Give one such as cp1252 or utf-16.") from None
