"""An article with incidents and values."""

from spacy_rpee.data.records import parse_record

TEXT = (
    "KANO - A bomb exploded on Saturday, killing 20 people. The toll rose to at least 22, but no children "
    "were hurt. The Northern Front claimed it, said Omar Dale. Police arrested him over the attack."
)


def _event(type, trigger, cluster, realis, *arguments):
    arguments = [{"role": role, "text": text, "value": value} for role, text, value in arguments]
    attributes = {"realis": realis} if realis else None
    return {
        "type": type,
        "trigger": trigger,
        "cluster": cluster,
        "attributes": attributes,
        "arguments": arguments,
    }


def market(**changes):
    dale = {"name": "Omar Dale", "start": TEXT.index("Omar"), "end": TEXT.index(". Police")}
    saturday = ("Time", "Saturday", {"date": "2019-08-03"})
    events = [
        _event("Attack", "exploded", "i1", "actual", ("Instrument", "A bomb", None), saturday),
        _event("Die", "killing", "i2", "actual", ("Victim", "20 people", {"count": 20})),
        _event("Die", "toll", "i2", "actual", ("Victim", "at least 22", {"count": 22, "bound": "at least"})),
        _event("Injure", "hurt", "i3", "negated"),
        _event("Arrest", "arrested", "i4", None, ("Person", "him", dale)),
        _event("Attack", "attack", "i1", "actual"),
    ]
    attack = {
        "main": True,
        "location": {"name": "Kano", "country": "NG", "latitude": 12.0, "longitude": 8.52},
        "roles": {"Attacker": [{"text": "The Northern Front", "kb_id": "Q7"}]},
        "evidence": {"date": "Saturday", "location": "KANO"},
    }
    toll = {"cause": "i1", "count": 22, "bound": "at least", "evidence": {"count": "22"}}
    incidents = [
        {"id": "i1", "type": "Attack", "realis": "actual", "date": "2019-08-03", **attack},
        {"id": "i2", "type": "Die", "realis": "actual", "date": "2019-08-03", **toll},
        {"id": "i3", "type": "Injure", "realis": "negated"},
        {"id": "i4", "type": "Arrest", "roles": {"Person": ["Omar Dale"]}},
    ]
    return parse_record(
        {"text": TEXT, "published": "2019-08-05", "events": events, "incidents": incidents, **changes}
    )


MARKET = market()
