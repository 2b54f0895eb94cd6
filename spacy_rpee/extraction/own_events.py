"""For --keep-events: the events and incidents that the input's records hold, in place of a pipeline's."""

from collections.abc import Iterable, Iterator

from ..data.type_names import select_types
from ..doc.blank import blank_pipeline
from ..errors import RpeeError
from .chunks import forgetting_rare_words
from .inputs.stream import Inputs
from .model_choice import PipelineLabels
from .running import Result

_LANG = "en"  # only for finding sentences, where a record has none


def labels_in(inputs: Inputs, types: Iterable[str] | None) -> PipelineLabels:
    found = inputs.survey.labels
    if not found.has_events:
        raise RpeeError(
            '--keep-events is for records that have "events", and the input has none. Leave it out.'
        )
    if types is not None:
        types = select_types(types, sorted(found.roles))
    roles = {role for label in types or found.roles for role in found.roles[label]}
    attributes = {name: list(values.values()) for name, values in sorted(found.attributes.items())}
    return PipelineLabels(_LANG, sorted(roles), attributes, [], found.has_incidents, types)


def own_results(inputs: Inputs) -> Iterator[Result]:
    from ..doc.conversion import doc_of
    from ..doc.text.sentences import sentence_offsets

    nlp = blank_pipeline(_LANG, scratch=True)
    for place, record in inputs:
        if "events" not in record:
            inputs.notes.skip(f'{place}: it has no "events" to keep.')
            continue
        with forgetting_rare_words(nlp):
            sentences = sentence_offsets(doc_of(nlp, record)) if record["events"] else []
        yield Result(record, sentences)
