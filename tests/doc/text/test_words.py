"""What a model reads of a text as it really comes."""

import pickle
from pathlib import Path
from random import Random

import numpy
import pytest
import spacy
import srsly
from hypothesis import example, given, settings
from hypothesis import strategies as st

from spacy_rpee import split_doc, to_record
from spacy_rpee.doc.text.sentences import doubt_sentences, sentence_offsets
from spacy_rpee.doc.text.tokenizer import TOKENIZER
from spacy_rpee.models.encoder_model import sentences_in, shim_of
from spacy_rpee.models.token_rows import TokenRows
from spacy_rpee.nn.word_pieces import Sentence
from tests.doc.text.disturbances import WAYS, clean
from tests.support import TEXTS, event, fit, initialized, plain

BLANK = spacy.blank("en")
OURS = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": TOKENIZER}}})
OURS.add_pipe("rpee_sentencizer")
STOCK = spacy.blank("en")
STOCK.add_pipe("rpee_sentencizer")
NEWS = [record["text"] for record in srsly.read_jsonl(Path(__file__).parents[3] / "corpora/news/test.jsonl")]


def read(text, nlp=BLANK):
    """Each sentence as the encoder gets it, with | where a hyphen is in doubt."""
    return [
        "".join(" " * gap + word for word, gap in zip(*one, strict=True)).strip().replace("\xad", "|")
        for one in sentences_in(TokenRows([nlp(text)]))
    ]


@pytest.mark.parametrize("nlp", [BLANK, STOCK, OURS], ids=["no sentences", "stock tokens", "our tokens"])
@pytest.mark.parametrize(
    "text, sentences",
    [
        ("\x1b[1;31mTwo died.\x1b[0m He quit.", ["Two died.", "He quit."]),
        ("Two were killed.[3] He quit.[4][citation needed]", ["Two were killed.", "He quit."]),
        (
            "Two died [1, 2].[a] He quit.³ She won.12 It sank.[3]It rose.",
            ["Two died.", "He quit.", "She won.", "It sank.", "It rose."],
        ),
        ("The board ﬁred Zoe\u0308 of 𝐎𝐫𝐯𝐞𝐱.", ["The board fired Zoë of Orvex."]),
        (
            "\ufeffPolice \u200barrested two\u200e kil\xadlers.\u200b He ran.",
            ["Police arrested two killers.", "He ran."],
        ),
        (
            "Police ar-\r\n  rested an anti-\nOrvex 42-\nyear-old kil\xad\nler.",
            ["Police ar|rested an anti-Orvex 42-year-old killer."],
        ),
        ("It hit pre-\nand post-war homes.", ["It hit pre- and post-war homes."]),
        (
            "<H1>Two die</H1><p>R&amp;B <a href='x.y'>quit</a>.</p><p>He<br>ran<br/>It sank",
            ["Two die", "R&B quit.", "He ran", "It sank"],
        ),
        (
            "He quit.<sup><a href='#n'>[1]</a></sup><!-- x --> <script>a<b</script>She&nbsp;won.",
            ["He quit.", "She won."],
        ),
        (
            '# Two die\n**Police** _held_ [Mara](http://a.b/c_(d) "t") ![x](y.png) in `Oslo`.',
            ["Two die", "Police held Mara in Oslo."],
        ),
        ("> Police held\n> two men.\n---\nHe ran", ["Police held two men.", "He ran"]),
        (
            "News:\n1. Lind quit\n2. Police held Tomas\n   Brandt\n• two died",
            ["News:", "Lind quit", "Police held Tomas Brandt", "two died"],
        ),
        (
            "Police held Varn in 2017.The army (it said).Rose.",
            ["Police held Varn in 2017.", "The army (it said).", "Rose."],
        ),
    ],
)
def test_marks_are_not_read(nlp, text, sentences):
    assert read(text, nlp) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "If a<b and c>d, <Company> pays 5 * 3 for 20 m² of benzo[a]pyrene.",
        'He said "[the] file_name HLA-B*5701 [sic]" to AT&T; see www.Orvex.com.',
        "می\u200cخواهم بروم",
        "<p></p>",
        'It "involve[d] x[i] and short- to long-term aid" from the U.S. Capitol located there.',
        "Both &amp;other; and &notit; stay",
    ],
)
def test_what_only_looks_like_a_mark_is_read(text):
    assert read(text) == [text]


@pytest.mark.parametrize("nlp", [BLANK, STOCK, OURS], ids=["no sentences", "stock tokens", "our tokens"])
@pytest.mark.parametrize(
    "text",
    [
        *(f"{bullet}Police held Lind\n{bullet}Brandt died." for bullet in ("-", "*", "o ", "✅ ", "🔹")),
        "A. Police held Lind\nB. Brandt died.",
        "i. Police held Lind\nii. Brandt died.",
        "Police held Lind • Brandt died.",
        "| Police held Lind |\n|:---|\n| Brandt died. |",
        "**Police held Lind**\nBrandt died.",
        "[![x](y.png)](z) Police held [Lind][1]\n\n[Brandt][b] died.\n\n[b]: https://a.b/c",
        "&lt;p&gt;Police held &lt;b&gt;Lind&lt;/b&gt;&lt;/p&gt;Brandt died.",
        '<div title="1>2">Police held <my-tag a="b">Lind</my-tag></div><svg>x</svg>Brandt died.',
        "<![CDATA[Police held Lind]]>\n\nBrandt died.<ref>Holt 2019</ref>",
        *(f"Police held Lind\n\nBrandt died.{note}" for note in ("[who?]", "[3]:12", "1,2", "(3)", "[iv]")),
        *(f"Police he{hyphen}ld Lind\n\nBrandt died." for hyphen in ("- ", "¬\n", "-\n\n", "-\n\f")),
    ],
)
def test_other_marks_are_not_read(nlp, text):
    assert [one.replace("|", "") for one in read(text, nlp)] == ["Police held Lind", "Brandt died."]


@pytest.mark.parametrize("way", WAYS)
def test_disturbed_sentences_are_read_as_clean_ones(way):
    random, same, total = Random(0), 0, 0
    for _ in range(25):
        sentences = random.sample([text for text in NEWS if text.endswith(".")], 4)
        expected = read(clean(sentences, random))
        found = [one.replace("|", "").removesuffix(".") for one in read(WAYS[way](sentences, random), OURS)]
        same += sum(one.removesuffix(".") in found for one in expected)
        total += len(expected)
    assert same >= 0.97 * total


@pytest.mark.parametrize("way", WAYS)
def test_disturbed_sentences_give_the_same_events(way, overfitted, overfitted_folder):
    def types_and_roles(doc):
        return [(one.type, [each.role for each in one.arguments]) for one in doc._.events]

    host = spacy.blank("en")
    host.add_pipe("sentencizer")
    host.add_pipe("rpee", config={"model": str(overfitted_folder)})
    text = WAYS[way](TEXTS, Random(1))
    for nlp in (overfitted, host):
        assert types_and_roles(nlp(text)) == types_and_roles(overfitted(clean(TEXTS, None)))


def test_offsets_count_the_text_as_given(overfitted):
    text = "<p>Or\xadvex \u200b**bought** the [barge](http://a.b).[1]</p>"
    (found,) = to_record(overfitted(text))["events"]
    spans = [found["trigger"], *found["arguments"]]
    assert [text[span["start"] : span["end"]] for span in spans] == ["bought", "Or\xadvex", "the [barge"]


def test_our_tokens_end_where_words_do():
    for nlp in (OURS, pickle.loads(pickle.dumps(OURS))):
        doc = nlp("Two were killed.[3] It paid $230m.")
        assert " ".join(token.text for token in doc) == "Two were killed . [3] It paid $ 230 m ."
        assert [sent.text for sent in doc.sents] == ["Two were killed.[3]", "It paid $230m."]


@pytest.mark.parametrize("text", ["Explosion", "<p>Explosion</p>", ".", " ", ""])
def test_a_hosts_sentences_may_have_one_word_or_none(text):
    doubt_sentences(doc := STOCK(text))
    assert sentence_offsets(doc) == [0]


def test_words_and_text_follow_a_change_of_tokens():
    doc = OURS("New York fell.[1]")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert TokenRows([doc]).words == ["New York", "fell", "."]
    doc.from_array("SPACY", numpy.zeros(len(doc), "uint64"))
    assert to_record(doc)["text"] == "New Yorkfell.[1]"


def test_a_sentence_keeps_its_marks_when_a_doc_is_split():
    doc = OURS("<p>Two died.</p><p>[Lind](http://a.b) quit.</p>\n- **He** ran")
    assert [read(part) for part in split_doc(doc)] == [["Two died."], ["Lind quit."], ["He ran"]]


def test_the_encoders_vocabulary_tells_a_compound_from_a_divided_word(overfitted):
    split = shim_of(overfitted.get_pipe("rpee_encoder").model).module.tokenizer.split
    for divided, whole in [("mur\xaddered", "murdered"), ("stepped\xaddown", "stepped-down")]:
        assert list(split(Sentence([divided], [True])).ids) == list(split(Sentence([whole], [True])).ids)


def test_a_label_inside_a_mark_does_not_stop_training(tiny):
    records = [{"text": "[1] Orvex won <b>", "events": [event("Win", "1", Prize="b")]}]
    assert fit(initialized(tiny, records=records), 1, records=records)["rpee_arguments"] > 0


def test_a_determiner_is_never_an_argument(tiny):
    records = [
        {"text": "The firm sold the plan A", "events": [event("Sale", "sold", By="The", Of="the", Is="A")]}
    ]
    nlp = initialized(tiny, records=records)
    fit(nlp, 40, records=records)
    assert plain(nlp(records[0]["text"])) == [("Sale", "sold", [("Is", "A")])]


_BITS = [
    *"aA1 .-\n*_[]()<>#&;\xad\u200bﬁ\u0301",
    "<p>",
    "&amp;",
    "[1]",
    "](x)",
    "The",
    "\n- ",
    "\n# ",
    "p.m.",
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_BITS), max_size=25).map("".join))
@example("R&amp;D; &amp;The;")
def test_any_text_keeps_its_characters_and_the_order_of_its_words(text):
    for nlp in (STOCK, OURS):
        doc = nlp(text)
        rows = TokenRows([doc])
        assert doc.text == text
        assert (rows.starts < rows.ends).all() and (rows.ends[:-1] <= rows.starts[1:]).all()
        assert all(word and word == word.strip() for word in rows.words)
        # A doc that is read back from a file has only its tokens to go by.
        again = TokenRows([doc.copy()])
        assert (again.words, again.spaced, again.texts) == (rows.words, rows.spaced, rows.texts)
        assert numpy.array_equal([again.starts, again.sentence_of], [rows.starts, rows.sentence_of])
