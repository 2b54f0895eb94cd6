"""The page in real Chromium."""

import itertools
import shutil

import pytest

from spacy_rpee import render

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")

# The characters whose middles lie in each box, which is what a reader sees as lit.
BOXED_TEXT = """() => [...document.querySelectorAll(".box")].map((box) => {
    const { left, right, top, bottom } = box.getBoundingClientRect();
    let inside = "";
    for (const { firstChild: node } of box.closest("article").querySelectorAll("[data-at]")) {
        let at = 0;
        for (const character of node.data) {
            const range = new Range();
            range.setStart(node, at);
            range.setEnd(node, (at += character.length));
            const rect = range.getBoundingClientRect();
            const [x, y] = [rect.x + rect.width / 2, rect.y + rect.height / 2];
            if (left < x && x < right && top < y && y < bottom) inside += character;
        }
    }
    return inside.trim();
})"""


def event(type, trigger, score=None, **roles):
    arguments = [{"role": role, "text": text} for role, text in roles.items()]
    return {"type": type, "trigger": trigger, "score": score, "arguments": arguments}


SALE = {
    "text": "🎉🎉 Orvex bought the Bank of Tarn outright.\r\n\r\nIt paid in May.",
    "events": [
        event("Sale", "bought", 0.9, Buyer="Orvex", Goods="the Bank of Tarn", Place="Tarn", Time="May"),
        event("Transfer", "bought", 0.4, Giver="Orvex"),
        event("Pay", "paid", 0.7, Time="May"),
    ],
}
RAID = {"text": "Rebels shelled it.", "events": [event("Attack", "shelled", Attacker="Rebels")]}


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML, and fails the test on any script error, policy violation, dialog or request."""
    tab = browser.new_page()
    path = tmp_path / "page.html"
    troubles = []
    for name in ("pageerror", "console", "dialog"):
        tab.on(name, lambda trouble: troubles.append(trouble))
    tab.on("request", lambda request: request.url == path.as_uri() or troubles.append(request))

    def open_html(html):
        path.write_bytes(html.encode())
        tab.goto(path.as_uri())
        return tab

    yield open_html
    tab.close()
    assert troubles == []


def roles(tab):
    return sorted(tab.locator(".role").all_text_contents())


def labels(tab):
    return tab.locator(".event:visible").all_text_contents()


def test_pointing_lights_nested_and_distant_arguments_without_moving_the_text(visit):
    tab = visit(render(SALE))
    before = tab.locator(".text").bounding_box()
    tab.get_by_role("button", name="Sale").hover()
    assert sorted(tab.evaluate(BOXED_TEXT)) == ["May", "Orvex", "Tarn", "the Bank of Tarn"]
    assert roles(tab) == ["Buyer", "Goods", "Place", "Time"]
    assert tab.locator(".text").bounding_box() == before
    tab.locator("h1").hover()
    assert roles(tab) == []


def test_a_triggers_words_light_all_its_events_and_a_click_keeps_them(visit):
    tab = visit(render(SALE))
    tab.locator(".trigger", has_text="bought").click()
    tab.locator("h1").hover()
    assert tab.locator("#details h3 bdi").all_text_contents() == ["Sale", "Transfer"]
    assert "Giver" in roles(tab)


def test_the_keyboard_reaches_each_event(visit):
    tab = visit(render([SALE, RAID]))
    tab.locator("#score").focus()
    for expected in (["Buyer", "Goods", "Place", "Time"], ["Giver"], ["Time"], ["Attacker"]):
        tab.keyboard.press("Tab")
        assert roles(tab) == expected
    tab.keyboard.press("Escape")
    assert roles(tab) == []
    tab.keyboard.press("Enter")
    assert roles(tab) == ["Attacker"]


@pytest.mark.parametrize(
    ("text", "trigger", "first", "second"),
    [
        ("هاجم المتمردون مطار Varnholt الدولي يوم الاثنين", "هاجم", "المتمردون", "مطار Varnholt الدولي"),
        ("𠮷野公司收购了蓝海科技的股份。", "收购", "𠮷野公司", "蓝海科技"),
        ("They sold the old red barge.", "sold", "the old red", "red barge"),
    ],
)
def test_boxes_fit_any_script_and_roles_do_not_cover_each_other(visit, text, trigger, first, second):
    events = [event("T", trigger, FirstOfTwoLongRoles=first, SecondOfTwoLongRoles=second)]
    tab = visit(render({"text": text, "events": events}))
    tab.locator(".event").hover()
    assert sorted(tab.evaluate(BOXED_TEXT)) == sorted([first, second])
    for a, b in itertools.combinations([role.bounding_box() for role in tab.locator(".role").all()], 2):
        assert a["x"] + a["width"] <= b["x"] or b["x"] + b["width"] <= a["x"] or abs(a["y"] - b["y"]) >= 14


def test_filters_by_type_and_score(visit):
    tab = visit(render([SALE, RAID]))
    tab.locator("#score").fill("0.7")
    assert labels(tab) == ["Sale", "Pay", "Attack"]
    tab.get_by_role("checkbox", name="Sale").uncheck()
    assert tab.locator(".trigger").all_text_contents() == ["paid", "shelled"]
    tab.get_by_role("checkbox", name="Attack").uncheck()
    assert tab.locator("article:visible").count() == 1
    tab.get_by_role("checkbox", name="All").check()
    tab.locator("#score").fill("0")
    assert labels(tab) == ["Sale", "Transfer", "Pay", "Attack"]
    assert tab.locator(".trigger").count() == 3


def test_differences_from_gold_are_named_and_can_be_filtered(visit):
    gold = [event("Sale", "bought", Seller="Orvex", Goods="the Bank of Tarn"), event("Fine", "paid")]
    tab = visit(render([SALE, {**RAID, "events": []}], gold=[RAID, {**SALE, "events": gold}]))
    assert labels(tab) == [
        "Sale arguments differ",
        "Transfer spurious",
        "Pay → Fine mistyped",
        "Attack missed",
    ]
    tab.locator(".event").first.hover()
    assert roles(tab) == ["Buyer: should be Seller", "Goods", "Place: spurious", "Time: spurious"]
    tab.locator("#score").fill("0.8")
    tab.get_by_role("checkbox", name="Arguments differ").uncheck()
    assert labels(tab) == ["Attack missed"]


def test_markup_stays_text_everywhere(visit):
    markup = """</script></title>'"><script>alert(1)</script><!-- &amp; {{ 1 }}"""
    hostile = event(markup, "sold", **{markup: markup}) | {"attributes": {markup: markup}}
    record = {"id": markup, "text": f"sold {markup}", "events": [hostile, event("Other", "sold")]}
    tab = visit(render(record, title=markup))
    tab.get_by_role("checkbox", name="Other").uncheck()
    tab.locator(".trigger").hover()
    assert tab.title() == markup
    assert "".join(tab.locator("[data-at]").all_text_contents()) == record["text"]
    for selector in ("h2 bdi", ".event:visible", ".role", "#details dd"):
        assert tab.locator(selector).all_text_contents() == [markup]
    assert tab.locator("script").count() == 1


def test_dark_mode_follows_the_system(visit):
    tab = visit(render(RAID))
    read = "node => [getComputedStyle(node).color, getComputedStyle(node).backgroundColor]"
    for scheme, has_light_ink in (("light", False), ("dark", True)):
        tab.emulate_media(color_scheme=scheme)
        ink, paper = (int(colour[4:].split(",")[0]) for colour in tab.locator("article").evaluate(read))
        assert (ink - paper if has_light_ink else paper - ink) > 150


def test_outputs_in_one_notebook_keep_to_themselves(visit):
    output = render(SALE)._repr_html_()
    tab = visit(f'<!DOCTYPE html><meta charset="utf-8">{output}{output}')
    first, second = (tab.frame_locator("iframe").nth(index) for index in range(2))
    first.get_by_role("checkbox", name="Sale").uncheck()
    second.get_by_role("button", name="Sale").click()
    assert (labels(first), roles(first)) == (["Transfer", "Pay"], [])
    assert len(roles(second)) == 4
    tab.wait_for_function("frames[1].document.body.offsetHeight <= frames[1].innerHeight")


def test_the_last_of_a_thousand_documents_lights_up(visit):
    tab = visit(render([SALE] * 999 + [RAID]))
    tab.locator(".event").last.focus()
    tab.evaluate("async () => { for (let n = 0; n < 5; n++) await new Promise(requestAnimationFrame) }")
    for selector in (".role", "#details"):
        top = tab.evaluate("name => document.querySelector(name).getBoundingClientRect().top", selector)
        assert 0 < top < tab.viewport_size["height"]
    assert tab.evaluate(BOXED_TEXT) == ["Rebels"]


@pytest.mark.parametrize("docs", [[], {"text": ""}, {"text": "Calm.", "events": []}])
def test_a_page_without_events_has_no_filters(visit, docs):
    tab = visit(render(docs))
    expect(tab.locator("header")).to_contain_text("0 events")
    expect(tab.locator("form")).to_be_hidden()


def test_what_did_not_happen_differs_in_shape_and_in_words_and_can_be_filtered(visit):
    realis = {"met": "actual", "paid": "Negated", "sell": "generic"}
    events = [event("T", word) | {"attributes": {"realis": value}} for word, value in realis.items()]
    events += [event("T", "left"), event("U", "paid")]
    record = {"text": "They met, never paid, may sell, and left.", "events": events}
    tab = visit(render(record))
    look = "nodes => nodes.map(getComputedStyle).map((it) => [it.textDecorationLine, it.borderBottomStyle])"
    plain, struck, dotted = ["none", "solid"], ["line-through", "solid"], ["none", "dotted"]
    assert labels(tab) == ["T", "T negated", "U", "T not actual", "T"]
    assert tab.locator(".trigger").evaluate_all(look) == [plain, struck, dotted, plain]
    tab.get_by_role("checkbox", name="Negated").uncheck()
    assert tab.locator(".trigger").evaluate_all(look) == [plain, plain, dotted, plain]
    tab.get_by_role("checkbox", name="Unknown").uncheck()
    assert labels(tab) == ["T", "T not actual"]

    gold = {**record, "events": [events[1] | {"attributes": {"realis": "actual"}}]}
    tab = visit(render(record, gold=gold))
    tab.get_by_role("button", name="attributes differ").hover()
    expect(tab.locator("#details")).to_contain_text("realis: negated, should be actual")
