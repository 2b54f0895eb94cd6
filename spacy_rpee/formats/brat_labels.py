"""Labels in the form that brat allows, and the configuration files that declare them."""

import re
from collections.abc import Iterable
from typing import Any

from .names import UniqueNames

ARGUMENT = "Argument"  # brat wants a type on every span


class Labels:
    """brat takes only ASCII letters, digits, "_" and "-", and reads a role's last digits as a count."""

    def __init__(self) -> None:
        self.originals: dict[str, Any] = {}
        self._safe: dict[tuple[bool, str], str] = {}
        self._unique = UniqueNames(pattern="{}-{}_")
        self._unique.claim(ARGUMENT)
        self._types: set[str] = set()
        self._roles: set[str] = set()
        self._attributes: dict[str, set[str]] = {}

    def of_type(self, label: str) -> str:
        self._types.add(name := self._name(label))
        return name

    def of_role(self, label: str) -> str:
        self._roles.add(name := self._name(label, is_numbered=label[-1] in "0123456789"))
        return name

    def of_attribute(self, label: str, value: object) -> tuple[str, str]:
        """The value is empty for a plain flag."""
        name, safe_value = self._name(label), "" if value is True else self._name(value)
        self._attributes.setdefault(name, set()).add(safe_value)
        return name, safe_value

    def annotation_conf(self) -> str:
        # Any role may go with any type, so that what a model missed can be added.
        roles = ", ".join(f"{role}*:<ANY>" for role in sorted(self._roles))
        attributes = (
            f"{name}\tArg:<EVENT>" + (f", Value:{'|'.join(sorted(values - {''}))}" if any(values) else "")
            for name, values in sorted(self._attributes.items())
        )
        return _sections(
            entities=[ARGUMENT],
            relations=["<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"],
            events=(f"{label}\t{roles}".rstrip() for label in sorted(self._types)),
            attributes=attributes,
        )

    def visual_conf(self) -> str:
        shown = {name: re.sub(r"[\s|]+", " ", str(label)).strip() for name, label in self.originals.items()}
        return _sections(
            labels=(f"{name} | {label}" for name, label in sorted(shown.items()) if label not in (name, "")),
            drawing=[
                "SPAN_DEFAULT\tfgColor:black, bgColor:lightgreen, borderColor:darken",
                "ARC_DEFAULT\tcolor:black, arrowHead:triangle-5",
                f"{ARGUMENT}\tbgColor:lightblue",
            ],
        )

    def _name(self, label: object, *, is_numbered: bool = False) -> str:
        key = is_numbered, repr(label)
        if key not in self._safe:
            wanted = re.sub(r"[^A-Za-z0-9_-]|^-|^$", "_", str(label)) + "_" * is_numbered
            self._safe[key] = name = self._unique.claim(wanted)
            self.originals[name] = label
        return self._safe[key]


def _sections(**sections: Iterable[str]) -> str:
    return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())
