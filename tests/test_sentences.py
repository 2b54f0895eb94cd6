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
        ("en", ["He said “no.” ", "(It rained.) ", "It paid $3.5 million. ", "it sank"]),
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
