"""The names by which users choose event types: a type's own, its family's, or ACE."""

from collections.abc import Iterable, Sequence

from ..errors import RpeeError, suggest

_ACE_FAMILIES = {
    "Business": "Declare-Bankruptcy End-Org Merge-Org Start-Org",
    "Conflict": "Attack Demonstrate",
    "Contact": "Meet Phone-Write",
    "Justice": "Acquit Appeal Arrest-Jail Charge-Indict Convict Execute Extradite Fine Pardon Release-Parole "
    "Sentence Sue Trial-Hearing",
    "Life": "Be-Born Die Divorce Injure Marry",
    "Movement": "Transport",
    "Personnel": "Elect End-Position Nominate Start-Position",
    "Transaction": "Transfer-Money Transfer-Ownership",
}
_SEPARATORS = ":."
_ACE = {
    f"{family}{separator}{subtype}".casefold()
    for family, subtypes in _ACE_FAMILIES.items()
    for subtype in subtypes.split()
    for separator in _SEPARATORS
}


def select_types(wanted: Iterable[str], labels: Sequence[str]) -> list[str]:
    """The labels that are named, in any letter case. "Life" names "Life:Die" and "Life.Die" too."""
    chosen = {label for name in wanted for label in _named(name, labels)}
    return [label for label in labels if label in chosen]


def _named(name: str, labels: Sequence[str]) -> list[str]:
    folded = name.strip().casefold()
    family = tuple(folded + separator for separator in _SEPARATORS)
    if own := [label for label in labels if label.casefold() == folded] or [
        label for label in labels if label.casefold().startswith(family)
    ]:
        return own
    if folded != "ace":
        raise RpeeError(f"The pipeline has no event type {name!r}. {suggest(name, labels)}")
    if ace := [label for label in labels if label.casefold() in _ACE]:
        return ace
    raise RpeeError(
        f"{name!r} chooses ACE's 33 event types, such as Life:Die, and the pipeline has none of them. "
        f"Choose from: {', '.join(labels)}."
    )
