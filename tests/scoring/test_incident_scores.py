import pytest

from spacy_rpee.cli.score_tables import print_scores
from spacy_rpee.data.records import copied, span_at
from spacy_rpee.scoring.incident_scores import incident_scores

TEXT = (
    "Men of the Northern Front bombed Kano, killing 22. They planned the attack with Omar Dale, and the toll "
    "may rise. Police arrested Dale after a raid by the Lake Army."
)


def span(quote):
    return span_at(TEXT, TEXT.index(quote), TEXT.index(quote) + len(quote))


def mention(label, trigger, cluster, *arguments):
    return {"type": label, "trigger": span(trigger), "arguments": list(arguments), "cluster": cluster}


DALE = {"role": "Person", **span_at(TEXT, TEXT.rindex("Dale"), TEXT.rindex("Dale") + 4)}
GOLD = {
    "text": TEXT,
    "events": [
        mention("Attack", "bombed", "a", {"role": "Attacker", **span("the Northern Front")}),
        mention("Die", "killing", "d"),
        mention(
            "Attack", "attack", "a", {"role": "Attacker", **span("They"), "value": {"name": "Northern Front"}}
        ),
        mention("Die", "toll", "d"),
        mention("Arrest", "arrested", "j", {**DALE, "value": {"name": "Omar Dale"}}),
    ],
    "incidents": [
        {
            "id": "a",
            "type": "Attack",
            "main": True,
            "date": "2019-08-03",
            "location": {"name": "Kano", "country": "NG"},
            "roles": {"Attacker": [span("the Northern Front")]},
        },
        {"id": "d", "type": "Die", "date": "2019-08-03", "count": 22, "cause": "a"},
        {"id": "j", "type": "Arrest"},
    ],
}


@pytest.fixture
def found():
    """The gold, under other ids."""
    record = copied(GOLD)
    for part in record["events"] + record["incidents"]:
        part.update({key: part[key] + "1" for key in ("cluster", "id", "cause") if key in part})
    return record


def scored(found, keys, gold=GOLD):
    scores = incident_scores([(found, gold)])
    return [scores[f"incident_{key}"] for key in keys.split()]


def test_the_gold_itself_is_right_in_everything(found):
    found["events"][2]["trigger"] = span("the attack")
    scores = incident_scores([(found, GOLD)])
    assert scores.pop("incident_mentions") == 5 and scores.pop("incident_counts")["date"]["gold"] == 2
    assert set(scores.values()) == {1}


def test_an_incident_that_is_not_found_costs_recall_but_not_merging(found):
    found["events"], found["incidents"] = found["events"][::2], found["incidents"][::2]
    assert scored(found, "muc_f b3_f date_p date_r count_p count_r count_f") == [1, 1, 1, 0.5, None, 0, 0]


def test_a_value_that_the_gold_lacks_is_wrong_and_so_is_a_coarser_date(found):
    found["incidents"][2] |= {"date": "2019-08-04", "count": 1}
    found["incidents"][1] |= {"date": "2019-08", "bound": "about"}
    *shares, counts = scored(found, "date_p date_paired_p date_r count_p counts")
    assert shares == [1 / 3, 1 / 3, 0.5, 0.5]
    assert counts["date"]["coarser"] == counts["date"]["not_in_gold"] == counts["count"]["other_bound"] == 1


def test_of_a_divided_incident_only_one_part_is_paired_whatever_the_values(found):
    found["events"][3]["cluster"] = "late"
    found["incidents"][1]["count"] = 20
    found["incidents"].append({"id": "late", "type": "Die", "count": 22, "date": "2019-08-03"})
    assert scored(found, "muc_p muc_r count_r date_p date_paired_p date_r") == [1, 0.5, 0, 2 / 3, 1, 1]


def test_a_false_incident_counts_unless_the_gold_is_silent_about_it(found):
    found["events"].append(mention("Raid", "raid", "r"))
    found["incidents"].append({"id": "r", "type": "Raid", "count": 3})
    assert scored(found, "count_p count_paired_p b3_f") == [0.5, 1, 1]
    assert scored(found, "count_p", {**GOLD, "annotated": {"types": ["Attack", "Die", "Arrest"]}}) == [1]


def test_a_cause_must_be_the_partner_of_the_golds(found):
    found["incidents"][1]["cause"] = "j1"
    assert scored(found, "cause_p cause_r") == [0, 0]


def test_pronouns_are_scored_apart_from_shortened_names(found):
    found["events"][2]["arguments"][0]["value"] = {"name": "the Lake Army"}
    found["events"][4]["arguments"].append(
        {"role": "Agent", **span("Police"), "value": {"name": "Lake Police"}}
    )
    assert scored(found, "name_p name_r short_name_p short_name_paired_p short_name_r") == [0, 0, 0.5, 1, 1]


def test_only_attackers_with_a_name_are_judged(found):
    found["incidents"][0]["roles"]["Attacker"] += [span("the Lake Army"), span("Men"), span("They")]
    assert scored(found, "attacker_p") == [0.5]


@pytest.mark.parametrize(
    ("ours", "theirs", "right"), [(None, None, 1), (None, 0, 0), (0, None, 0), (1, 0, 0)]
)
def test_the_main_incident_may_be_none(found, ours, theirs, right):
    gold = copied(GOLD)
    for record, main in ((found, ours), (gold, theirs)):
        for index, incident in enumerate(record["incidents"]):
            incident["main"] = index == main
    assert scored(found, "main_acc", gold) == [right]


def test_clusters_alone_judge_only_merging(found):
    gold = {"text": TEXT, "events": GOLD["events"]}
    assert scored(found, "muc_f date_p name_p main_acc counts", gold) == [1, None, None, None, None]


def test_without_clusters_on_either_side_there_is_nothing_to_print(found, capsys):
    bare = {
        "text": TEXT,
        "events": [{key: one[key] for key in one if key != "cluster"} for one in GOLD["events"]],
    }
    for pair in ((found, bare), (bare, GOLD)):
        assert set((scores := incident_scores([pair])).values()) == {None}
        print_scores(scores)
        assert set(capsys.readouterr().out.split()) == {"Score", "P", "R", "F1"}
    print_scores(incident_scores([(found, GOLD)]))
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["MUC", *["100.0"] * 3] in rows and ["Date", *["100.0"] * 3, "2", "0", "2"] in rows
