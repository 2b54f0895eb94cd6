import spacy

from spacy_rpee.inspection.overlap import Shared, find_overlap

SENTENCE = "Orvex bought the old barge on Monday."


def overlap(first, other, lang="en"):
    nlp = spacy.blank(lang)
    corpora = (
        [(f"{name}{number}", nlp(text)) for number, text in enumerate(texts, 1)]
        for name, texts in (("a", first), ("b", other))
    )
    return find_overlap(*corpora)


def test_a_text_is_shared_whatever_its_case_and_spacing_and_counts_once():
    retyped = "orvex bought the old\r\nbarge on monday ."
    assert overlap(["Rain.", SENTENCE, SENTENCE], ["Snow.", retyped]) == ([Shared(retyped, "a2", "b2")], [])


def test_sentences_are_found_inside_texts_but_short_ones_and_blanks_are_not():
    found = overlap([f"Thank you. {SENTENCE}", " "], [f"{SENTENCE} It sank. Thank you.", ""])
    assert found == ([], [Shared(SENTENCE, "a1", "b1")])


def test_chinese_sentences_are_found():
    sentence = "远航公司收购了旧驳船。"
    found = overlap([f"下雨了。{sentence}"], [f"{sentence}下雨了。"], "zh")
    assert found.sentences == [Shared(sentence, "a1", "b1")]
