"""The kinds of choice, in the order in which they are made."""

from .choices import Kind
from .locations import Locations

#: These see mentions alone.
BEFORE_MERGING: list[Kind] = [
    # names
]

#: These see incidents, each with its cause and effects, and which is the main one.
AFTER_MERGING: list[Kind] = [
    # dates
    #
    # counts
    #
    Locations(),
    #
    # participants
]
