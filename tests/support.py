"""A few labelled sentences, and pipelines small enough to learn them in seconds."""

import spacy
from thinc.api import fix_random_seed

from spacy_rpee import to_example
from spacy_rpee.models.optimizer import GroupedAdamW
from spacy_rpee.models.shim import shims_of

# The first line of a program for a new Python, which would spend a third of its time looking for garbage.
QUICK_START = "import atexit, gc; gc.set_threshold(0); atexit.register(gc.freeze)\n"
HEADS = ["sesa_classifier", "rpee_triggers", "rpee_arguments"]
ALL_HEADS = [*HEADS, "rpee_attributes"]


def event(event_type, trigger, **roles):
    arguments = [{"role": role, "text": text} for role, text in roles.items()]
    return {"type": event_type, "trigger": trigger, "arguments": arguments}


RECORDS = [
    {
        "text": "Orvex bought the barge.",
        "events": [event("Sale", "bought", Buyer="Orvex", Goods="the barge")],
    },
    {
        "text": "Mira stepped down and Holt stepped aside.",
        "events": [event("Quit", "stepped down", Person="Mira"), event("Quit", "aside", Person="Holt")],
    },
    {
        "text": "Rebels murdered the Kano mayor.",
        "events": [
            event("Attack", "murdered", Attacker="Rebels", Target="the Kano mayor", Place="Kano"),
            event("Die", "murdered", Victim="the Kano mayor", Place="Kano"),
        ],
    },
    {"text": "The weather was fine.", "events": []},
]
TEXTS = [record["text"] for record in RECORDS]
_ATTRIBUTES = {
    "bought": {"realis": "actual", "Hostile": False},
    "stepped down": {"realis": "negated"},
    "aside": {"realis": "other"},
    "murdered": {"realis": "actual", "Hostile": True},
}
JUDGED = [
    {**record, "events": [{**one, "attributes": _ATTRIBUTES[one["trigger"]]} for one in record["events"]]}
    for record in RECORDS
]


def plain(doc):
    """The doc's events without their scores."""
    return [
        (one.type, one.trigger.text, sorted((each.role, each.span.text) for each in one.arguments))
        for one in doc._.events
    ]


def untrained(encoder, *, heads=HEADS, seed=0, lang="en", **settings):
    fix_random_seed(seed)
    nlp = spacy.blank(lang)
    nlp.add_pipe("rpee_sentencizer")
    model = {"name": str(encoder), "lr_scale": 0.5, "bfloat16": False, **settings}
    nlp.add_pipe("rpee_encoder", config={"model": model})
    for name in heads:
        nlp.add_pipe(name, config={"model": {"hidden_width": 64, "dropout": 0.0}})
    nlp.add_pipe("rpee_cleaner")
    return nlp


def examples_for(nlp, records=RECORDS):
    return [to_example(nlp, record) for record in records]


def initialized(encoder, *, records=RECORDS, **options):
    nlp = untrained(encoder, **options)
    nlp.initialize(lambda: examples_for(nlp, records))
    return nlp


def fit(nlp, steps, *, records=RECORDS, **options):
    """Returns the last step's losses."""
    optimizer, examples = GroupedAdamW(learn_rate=0.005), examples_for(nlp, records)
    for _ in range(steps):
        losses = nlp.update(examples, sgd=optimizer, **options)
    return losses


def weights_of(pipe):
    """A copy of each trainable tensor, by module kind and name."""
    return {
        (shim.kind, name): weight.detach().clone()
        for shim in shims_of(pipe.model)
        for name, weight in shim.module.named_parameters()
        if weight.requires_grad
    }


def moved(before, after):
    return {key for key in before if not before[key].equal(after[key])}
