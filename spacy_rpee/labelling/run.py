"""One run of `rpee label`."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path
from typing import Any

from ..data.schema import parse_described, read_described, without_descriptions
from ..doc.blank import blank_pipeline
from ..errors import RpeeError, counted
from ..extraction import InputOptions, Inputs, Notes
from ..files.atomic import check_apart, check_writable, hidden_beside, sole_writer
from ..files.reading import ENCODING, File, as_paths, read_text
from ..formats import write_corpus
from .assembly import labelled_records
from .batch_files import holds_responses, read_responses, write_requests
from .endpoint import Endpoint
from .inquiry import Inquiry, Request, Standing
from .passages import REQUEST_SIZE, passages_of, sentence_spans
from .progress import Estimate, Observer, Summary
from .prompt import read_examples, system_message
from .store import Store

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
POOL = 20_000
RANDOM_SHARE = 0.2
CONCURRENCY, TIMEOUT, RETRIES = 4, 600.0, 5


def label(
    inputs: File | Iterable[File],
    *,
    schema: File | Mapping[str, Any],
    llm: str,
    output: File | None = None,
    endpoint: str | None = None,
    requests: File | None = None,
    responses: File | Iterable[File] = (),
    guidelines: File | None = None,
    examples: File | None = None,
    settings: Mapping[str, Any] | None = None,
    request_size: int = REQUEST_SIZE,
    dry_run: bool = False,
    limit: int | None = None,
    random_share: float = RANDOM_SHARE,
    pool: int = POOL,
    encoder: str = ENCODER,
    seed: int = 0,
    concurrency: int = CONCURRENCY,
    timeout: float = TIMEOUT,
    retries: int = RETRIES,
    key_variable: str | None = None,
    lang: str = "en",
    from_format: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str = ENCODING,
    observer: Observer | None = None,
) -> Summary:
    """Have a language model label the inputs. It takes the options of `rpee label`, and prints nothing."""
    paths, response_paths = as_paths(inputs), as_paths(responses)
    if response_paths:  # a shell turns "--responses done-*.jsonl" into one of these and several inputs
        response_paths += filter(holds_responses, paths)
        paths = [path for path in paths if path not in response_paths]
    output, requests = (None if path is None else Path(path) for path in (output, requests))
    target = _target(output, requests, is_live=endpoint is not None, has_responses=bool(response_paths))
    for fault, is_sound in {
        "--request-size must be at least 1": request_size >= 1,
        "--limit must be at least 1": limit is None or limit >= 1,
        "--random-share must be from 0 to 1": 0 <= random_share <= 1,
        "--concurrency must be at least 1": concurrency >= 1,
        "--timeout must be more than 0 and at most 86400 seconds": 0 < timeout <= 86_400,
        "--retries must be at least 0": retries >= 0,
    }.items():
        if not is_sound:
            raise RpeeError(f"{fault}.")
    parameters = _parameters(llm, settings or {})
    described = parse_described(schema) if isinstance(schema, Mapping) else read_described(Path(schema))
    nlp = blank_pipeline(lang)
    system = system_message(
        described,
        read_text(Path(guidelines)) if guidelines else "",
        read_examples(Path(examples), described, nlp) if examples else "",
    )
    planned = (observer or Observer()).planned
    with Notes(observer) as notes, ExitStack() as stack:
        source = Inputs(
            paths,
            InputOptions(from_format, text_column, id_column, encoding, labels=False, dates=False),
            notes,
        )
        read = [*source.paths, *response_paths]
        read += [Path(path) for path in (schema, guidelines, examples) if isinstance(path, str | PathLike)]
        for path in filter(None, (output, requests)):
            check_writable(path)
            check_apart(path, read)
        server = None
        if endpoint is not None:
            server = Endpoint(endpoint, key_variable=key_variable, timeout=timeout, retries=retries)
            stack.callback(server.close)
        store = stack.enter_context(closing(Store(target.parent)))
        # Two runs of one command would each pay for the same answers.
        stack.enter_context(sole_writer(target, hidden_beside(target, "labelling"), "rpee label"))
        if limit is None:
            documents = list(source)
        else:
            from .choosing import Nearness, choose

            nearness = Nearness(described, encoder=encoder, nlp=nlp, store=store, observer=notes)
            documents = choose(
                source, nearness, limit=limit, random_share=random_share, pool=pool, seed=seed, observer=notes
            )
        pieces = [passages_of(one["text"], sentence_spans(nlp, one), request_size) for _, one in documents]
        if not (passages := [placed.passage for own in pieces for placed in own]):
            raise RpeeError("The input holds no text. Name the files or folders to label.")
        roles = without_descriptions(described)
        inquiry = Inquiry(store, roles, system=system, parameters=parameters, size=request_size)
        inquiry.keep(given := read_responses(response_paths, notes))
        standing = inquiry.standing(passages)
        _check_fit(given.keys() - standing.used, standing, len(given), notes)
        pending = [*standing.unanswered, *standing.follow_ups]
        summary = Summary(
            Estimate.of(pending),
            store.path,
            n_texts=len(documents),
            n_skipped=notes.n_skipped,
            notes=notes.kept,
        )

        def plan(due: Sequence[Request], *, is_follow_up: bool) -> None:
            planned(Estimate.of(due), is_follow_up=is_follow_up)
            inquiry.note_asked(due)

        if dry_run:
            planned(summary.estimate, is_follow_up=False)
            return summary
        if server:
            for is_follow_up in (False, True):
                if due := standing.follow_ups if is_follow_up else standing.unanswered:
                    plan(due, is_follow_up=is_follow_up)
                    server.ask_all(due, inquiry.keep, concurrency=concurrency, observer=notes)
                    standing = inquiry.standing(passages)
        elif requests and pending:
            plan(pending, is_follow_up=not standing.unanswered)
            summary.request_files = write_requests(pending, requests, inputs=read)
        summary.n_unanswered, summary.n_follow_ups = len(standing.unanswered), len(standing.follow_ups)
        summary.n_faulty_at_first = standing.n_faulty_at_first
        if output and standing.labels:
            texts = zip(documents, pieces, strict=True)
            records = labelled_records(texts, standing.labels, schema=roles, llm=llm, summary=summary)
            write_corpus(records, output, lang=lang)
        elif not requests:
            raise RpeeError("No request was answered, so nothing was written.")
    return summary


def _target(output: Path | None, requests: Path | None, *, is_live: bool, has_responses: bool) -> Path:
    """The file beside which the answers are kept."""
    if not (is_live or requests or has_responses):
        raise RpeeError(
            "Say how to reach the model: --endpoint URL for a server, or --requests FILE to write a batch "
            "file and --responses FILE to read its answers."
        )
    if is_live and requests:
        raise RpeeError("--endpoint sends the requests, and --requests writes them to a file. Give one.")
    target = output or (None if has_responses else requests)
    if target is None or (output and output.suffix.lower() not in (".jsonl", ".spacy")):
        raise RpeeError("Give --output a .jsonl or .spacy file for the labelled records.")
    if requests and (requests.suffix != ".jsonl" or (output and requests.resolve() == output.resolve())):
        raise RpeeError("Give --requests a .jsonl file of its own.")
    return target


def _parameters(llm: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    if not llm.strip():
        raise RpeeError("--llm is empty. Give the model's name as the server knows it.")
    for key in sorted(settings.keys() & {"model", "messages", "stream", "n"}):
        raise RpeeError(f"--set cannot change {key!r}. Leave it out.")
    return {"model": llm, **settings}


def _check_fit(unused: set[str], standing: Standing, n_given: int, notes: Notes) -> None:
    remedy = "Give the inputs, schema, --llm and other options that wrote the requests."
    if unused and len(unused) == n_given and standing.unanswered:
        raise RpeeError(f"None of the responses answers a request of this command. {remedy}")
    if unused:
        notes.note(f"Leaving out {counted(len(unused), 'response')} to other requests. {remedy}")
