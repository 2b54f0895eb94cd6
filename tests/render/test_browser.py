"""The page in real Chromium."""

import itertools
import shutil

import pytest

from spacy_rpee import render
from tests.market import MARKET, market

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

CROWDED = {
    "text": "Crews met " + " ".join(f"n{number}" for number in range(14)),
    "events": [
        event(name, "met", **{f"Role{number}": f"n{number}" for number in range(14)})
        for name in ("Meet", "Talk")
    ],
}
FEUD = {
    "text": "After weeks of talks that went nowhere, rebels shelled the old airport north of the town "
    "on Monday, or so the governor's office said in a short statement.",
    "events": [event("Attack", "shelled", Attacker="rebels", Target="the old airport", Time="Monday")],
}

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
on_a_phone = pytest.mark.parametrize("visit", [PHONE], indirect=True, ids=["phone"])
at_any_size = pytest.mark.parametrize("visit", [PHONE, {}], indirect=True, ids=["phone", "desktop"])


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path, request):
    """Opens HTML, and fails the test on any script error, policy violation, dialog or request."""
    tab = browser.new_page(**getattr(request, "param", {}))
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


def settle(tab):
    tab.evaluate("async () => { for (let n = 0; n < 5; n++) await new Promise(requestAnimationFrame) }")


def press(tab, name):
    button = tab.get_by_role("button", name=name)
    button.tap() if tab.viewport_size == PHONE["viewport"] else button.click()
    settle(tab)


def is_in_the_open(locator):
    """Whether each line of each node is on the screen, with nothing over it."""
    return locator.count() > 0 and locator.evaluate_all(
        """nodes => nodes.every((node) => [...node.getClientRects()].every(({ x, width, top, bottom }) =>
            [top + 2, bottom - 2].every((y) => node.contains(document.elementFromPoint(x + width / 2, y)))
        ))"""
    )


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
    settle(tab)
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


@on_a_phone
@pytest.mark.parametrize(("number", "height"), [(3, 300), (3, 560), (3, 640), (3, 705), (7, 705)])
@pytest.mark.parametrize("selector", [".event", ".trigger"])
def test_a_first_tap_opens_the_panel_clear_of_the_sentence(visit, selector, number, height):
    tab = visit(render([FEUD] * 8))
    article = tab.locator("article").nth(number)
    target = article.locator(selector)
    for _ in range(2):
        target.evaluate("(node, y) => scrollBy(0, node.getBoundingClientRect().y + 8 - y)", height)
        settle(tab)
    box = target.bounding_box()
    assert abs(box["y"] + 8 - height) < 2
    tab.touchscreen.tap(box["x"] + 10, box["y"] + 8)
    settle(tab)
    assert roles(tab) == ["Attacker", "Target", "Time"]
    assert is_in_the_open(article.locator("[data-at], .event"))
    assert is_in_the_open(tab.locator("#details dd"))
    expect(tab.locator("#more")).to_be_hidden()
    assert height > 300 or target.bounding_box() == box
    press(tab, "Close")
    assert roles(tab) == []


@at_any_size
def test_the_panel_counts_what_it_cuts_off_and_starts_each_event_at_the_top(visit):
    tab = visit(render([CROWDED, *[FEUD] * 5]))
    press(tab, "Meet")
    tab.evaluate("document.querySelector('aside').scrollIntoView()")
    settle(tab)
    unseen = sum(not is_in_the_open(row) for row in tab.locator("#details dd").all())
    expect(tab.locator("#more")).to_have_text(f"{unseen} more arguments ↓")
    for _ in range(5):
        if tab.locator("#more").is_visible():
            press(tab, "more")
    expect(tab.locator("#more")).to_be_hidden()
    assert is_in_the_open(tab.locator("#details dd").last)
    press(tab, "Talk")
    assert is_in_the_open(tab.locator("#details h3", has_text="Talk"))


@at_any_size
def test_a_long_list_of_types_is_folded_between_rows(visit):
    tab = visit(render({**RAID, "events": [event(f"Kind:Number-{n}", "shelled") for n in range(60)]}))
    shown = tab.locator("label:has([name=type]):visible")
    assert is_in_the_open(shown)
    press(tab, f"{60 - shown.count()} more types")
    assert shown.count() == 60
    press(tab, "Fewer types")
    assert 0 < shown.count() < 60
    assert tab.evaluate("document.documentElement.scrollWidth") == tab.viewport_size["width"]


@at_any_size
def test_stepping_goes_round_the_matches_and_brings_each_into_sight(visit):
    tab = visit(render([SALE, *[FEUD] * 40] * 3))
    for name in ("Attack", "Transfer", "Sale"):
        tab.get_by_role("checkbox", name=name).uncheck()
    tab.get_by_role("checkbox", name="Attack").check()
    steps = [("Next", 1, "Pay"), ("Previous", 123, "Attack"), ("Next", 1, "Pay"), ("Next", 2, "Attack")]
    for button, position, label in steps:
        press(tab, button)
        expect(tab.locator("#position")).to_have_text(f"{position} of 123")
        expect(tab.locator(".event.lit")).to_have_text(label)
        assert is_in_the_open(tab.locator(".lit"))
    tab.get_by_role("checkbox", name="All").check()
    tab.get_by_role("checkbox", name="All").uncheck()
    expect(tab.get_by_role("button", name="Next")).to_be_disabled()


def test_the_keys_step_on_from_what_is_in_sight(visit):
    tab = visit(render([FEUD] * 40))
    tab.locator("article").nth(20).evaluate("node => node.scrollIntoView()")
    settle(tab)
    for key, position in (("n", 21), ("n", 22), ("Tab", 23), ("p", 22)):
        tab.keyboard.press(key)
        expect(tab.locator("#position")).to_have_text(f"{position} of 40")


@pytest.mark.parametrize("ticked", ["Arguments differ", "Attributes differ"])
def test_an_event_that_differs_in_both_ways_is_under_both_marks(visit, ticked):
    def record(realis, attacker):
        return {
            **RAID,
            "events": [event("T", "shelled", Attacker=attacker) | {"attributes": {"realis": realis}}],
        }

    gold = [record("negated", "it"), record("actual", "it"), record("negated", "Rebels")]
    tab = visit(render([record("actual", "Rebels")] * 3, gold=gold))
    for box in tab.locator("[name=outcome]").all():
        box.uncheck()
    assert labels(tab) == []
    tab.get_by_role("checkbox", name=f"{ticked} 2").check()
    assert labels(tab) == ["T arguments and attributes differ", f"T {ticked.lower()}"]


def lit_words(tab):
    return tab.locator(".trigger.lit").all_text_contents()


def test_choosing_an_incident_lights_all_its_mentions(visit):
    tab = visit(render(market(incidents=MARKET["incidents"][::-1])))
    rows, details = tab.locator(".incident"), tab.locator("#details")
    assert rows.locator("strong").all_text_contents() == ["Attack main", "Die", "Arrest", "Injure negated"]
    expect(rows.nth(1)).to_contain_text("Date 2019-08-03 Count at least 22 Cause Attack 2 mentions")
    rows.first.click()
    tab.mouse.move(0, 0)
    assert lit_words(tab) == ["exploded", "attack"]
    assert sorted(tab.evaluate(BOXED_TEXT)) == ["A bomb", "KANO", "Saturday", "The Northern Front"]
    expect(details).to_contain_text("Kano, NG12, 8.52")
    tab.keyboard.press("Tab")
    assert lit_words(tab) == ["killing", "toll"]
    assert [row.get_attribute("aria-pressed") for row in rows.all()] == ["false", "true", "false", "false"]
    tab.keyboard.press("n")
    assert lit_words(tab) == ["killing"]
    expect(details).to_contain_text("20 people= 20")
    tab.get_by_role("checkbox", name="Negated").uncheck()
    expect(tab.locator(".incident:visible")).to_have_count(3)


def test_an_incidents_words_stay_text_and_a_missed_event_is_not_its_mention(visit):
    markup = "<img src=x onerror=alert(1)>'\""
    sale = {"type": markup, "trigger": "bought", "cluster": markup}
    incident = {"id": markup, "type": markup, "location": {"name": markup}, "roles": {markup: [markup]}}
    record = {"text": f"{markup} bought and paid.", "events": [sale], "incidents": [incident]}
    gold = {"text": record["text"], "events": [sale, {**sale, "trigger": "paid"}]}
    tab = visit(render(record, gold=gold))
    tab.locator(".incident").click()
    assert lit_words(tab) == ["bought"] and tab.locator("img").count() == 0
    assert [tab.locator(where).text_content().count(markup) for where in (".incident", "#details")] == [4, 4]
