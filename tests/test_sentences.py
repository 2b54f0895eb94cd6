import pytest
import spacy


@pytest.mark.parametrize(
    "lang, sentences",
    [
        ("en", ["Rebels shelled\nthe airport. ", "Two died."]),
        ("en", ["Rebels shelled\r\nthe airport\r\n\r\n", "Two died"]),
        ("en", ["A headline\n \n", "The story."]),
        ("en", ["ST. LOUIS - Two men died. ", "Police came."]),
        ("en", ["Lt. Col. J. Holt of the U.S. Army left. ", "“Why?” she asked. ", '"Go," he said.']),
        ("en", ["He said “no.” ", "(It rained.) ", "It paid $3.5 million."]),
        ("en", ["it paid. ", "it sank"]),
        ("en", ["The No. 2 man, Jo Doe Sr. of the Justice Dept. in Ft. Hood, said no. ", "12 died."]),
        ("en", ["ACME CORP. FIRES CHIEF IN CALIF. RAID\n\n", "Lind et al. reported it."]),
        ("zh", ["他说：“好。”", "股价涨了3.5%。", "《新闻》报道"]),
    ],
)
def test_sentences(lang, sentences):
    nlp = spacy.blank(lang)
    nlp.add_pipe("rpee_sentencizer")
    assert [sent.text_with_ws for sent in nlp("".join(sentences)).sents] == sentences


def test_boundaries_already_set_are_kept():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    nlp.add_pipe("rpee_sentencizer")
    assert [sent.text for sent in nlp("One. Two; three").sents] == ["One. Two;", "three"]


def test_a_few_flags_do_not_turn_the_rules_off():
    nlp = spacy.blank("en")
    nlp.add_pipe("rpee_sentencizer")
    doc = nlp.make_doc("One. Two. Three four")
    doc[2].is_sent_start, doc[5].is_sent_start = False, True
    assert [sent.text for sent in nlp(doc).sents] == ["One. Two.", "Three", "four"]
