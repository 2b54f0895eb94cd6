"""The one exception that users are meant to see, and the phrases that messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class RpeeError(ValueError):
    """A fault that the user can mend. Its message gives the place, the cause and the remedy."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place`, such as "train.jsonl, line 3", before any RpeeError raised inside."""
    try:
        yield
    except RpeeError as error:
        raise RpeeError(f"{place}: {error}") from None


def suggest(name: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not among the known ones."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    if close:
        return f"Did you mean {by_folded[close[0]]!r}?"
    return f"Choose from: {', '.join(by_folded.values())}."


def check_version(found: object, supported: int, what: str) -> None:
    if not isinstance(found, int) or found > supported:
        raise RpeeError(
            f"{what} has format version {found!r}, and this spacy-rpee reads up to {supported}. "
            "Upgrade spacy-rpee."
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cannot_resume(output: object, cause: str) -> RpeeError:
    return RpeeError(
        f"The unfinished run to {output} cannot be resumed: {cause}. "
        "Put that back as it was, or leave out --resume to start from the beginning."
    )


def changes(before: dict[str, object], now: dict[str, object]) -> str:
    """How the settings of two runs differ. Only the values of options are shown."""

    def shown(value: object) -> str:
        return "not given" if value is None else str(value)

    return "; ".join(
        f"{name} was {shown(before.get(name))} and is now {shown(now.get(name))}"
        if name.startswith("--")
        else f"{name} has changed"
        for name in now | before
        if before.get(name) != now.get(name)
    )
