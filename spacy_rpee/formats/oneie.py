"""OneIE's JSON Lines, and its prediction files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..records import Record
from .jsonl import write_json_lines
from .ledger import Ledger
from .mentions import mention_lines, read_mentions
from .options import Options


def read(path: Path, ledger: Ledger, options: Options) -> Iterator[tuple[str, Record]]:
    return read_mentions(path, "oneie", ledger)


def write(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    write_json_lines(
        mention_lines(records, ledger, options.lang, id_key="sent_id", text_key="sentence"), path
    )
    ledger.note('To train OneIE itself, add "pieces" and "token_lens" with the tokenizer of its encoder.')
