"""The kinds of choice, in the order in which they are made."""

from collections.abc import Collection, Mapping

from .causes import Causes
from .choices import Kind
from .locations import Locations
from .main_incident import MainIncident
from .merging import Merging
from .names.resolving import References, ShortNames
from .participants.roles import Participants
from .values.arguments import ArgumentValues
from .values.incident_counts import Counts
from .values.incident_dates import Dates

#: These see mentions alone.
BEFORE_MERGING: list[Kind] = [
    ShortNames(),
    References(),
]

#: These see incidents, each with its cause and effects, and which is the main one.
AFTER_MERGING: list[Kind] = [
    ArgumentValues(),
    Dates(),
    Counts(),
    #
    Locations(),
    #
    Participants(),
]


def all_kinds(causes: Mapping[str, Collection[str]]) -> list[Kind]:
    """`causes` has the types that caused each type in training."""
    return [*BEFORE_MERGING, Merging(), Causes(causes), MainIncident(), *AFTER_MERGING]
