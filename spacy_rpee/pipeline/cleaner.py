"""`rpee_cleaner`: takes the encoder's states off the doc, and the events that only served its incidents."""

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..doc import storage
from ..models.listener import STATES_KEY
from .base.head_pipe import UNREPORTED_TYPES


class Cleaner(Pipe):
    def __init__(self, nlp: Language, name: str) -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        doc.user_data.pop(STATES_KEY, None)
        if unreported := doc.user_data.pop(UNREPORTED_TYPES, None):
            events = storage.stored_events(doc)
            storage.store_events(doc, [event for event in events if event["type"] not in unreported])
        return doc


make_cleaner = Language.factory("rpee_cleaner", func=Cleaner)
