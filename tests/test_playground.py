"""The playground's page, in Chromium."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from processes import PATIENCE, served

import construal
from construal.worlds.theory import THEORIES

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
MARKUP = "<img src=x onerror=alert(1)>"
EXPECTED_LOG = re.compile("status of 4|ERR_CONNECTION_REFUSED")
PROBABILITY = re.compile(r"0\.\d{3}")
PHONE_VIEWPORT = {"width": 390, "height": 664}
FIND_BROKEN_WORDS = """() => [...document.querySelectorAll("h1, h2, h3, th")].flatMap((heading) =>
  [...heading.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).flatMap((node) =>
    [...node.data.matchAll(/\\w+/g)].filter((match) => {
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      return range.getClientRects().length > 1;
    }).map(String)))"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Put chromium on PATH, or its path in CHROMIUM.")
expect.set_options(timeout=1000 * PATIENCE / 4)


@pytest.fixture(scope="module")
def site():
    with served() as (_, port), sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE), f"http://127.0.0.1:{port}/"


@pytest.fixture
def page(site):
    """Every test also checks that no script fails, and that nothing is blocked or comes from elsewhere."""
    (browser, address), faults = site, []
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda one: EXPECTED_LOG.search(one.text) or faults.append(one.text))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.goto(address)
        expect(page.locator("#answers strong")).to_have_text(PROBABILITY)
        yield page
    assert faults == []


def choose(page, example):
    page.get_by_label("Examples").select_option(example)
    expect(page.locator(".results:visible")).to_have_attribute("aria-busy", "false")


def row(page, agent, number):
    return page.locator(f"#{agent} tbody tr").nth(number).locator("td")


def submit_argument(page, premises, questions):
    page.get_by_label("Premises").fill(premises)
    page.get_by_label("Question").fill(questions)
    page.get_by_role("button", name="Answer", exact=True).click()
    expect(page.locator("#answers")).to_have_attribute("aria-busy", "false")


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def type_text(page, label, text):
    """Unlike `fill`, this sends key events, which an input can drop."""
    page.get_by_label(label, exact=True).select_text()
    page.keyboard.type(text)


def get_utterance_names(page):
    return [editor.input_value() for editor in page.locator("#truth tbody textarea").all()]


def test_typing_gives_the_probability_forms_readings_and_counter_example(page):
    page.get_by_label("Premises").fill("Every horse didn't jump.")
    page.get_by_label("Question").fill("No horse jumped.\nSome horse didn't jump.")
    expect(page.locator("#answers .chance")).to_have_text([PROBABILITY, re.compile("1 entailed")])
    expect(page.locator(".counter-example")).to_contain_text("is a horse and jumped")
    expect(page.locator(".forms > li").first.locator("tbody code")).to_have_text(
        ["every x [horse(x)] (¬did_jump(x))", "¬every x [horse(x)] (did_jump(x))"]
    )


def test_the_pragmatic_listener(page):
    page.get_by_label("Premises").fill("Some students passed.")
    page.get_by_label("Question").fill("Most students passed.")
    page.get_by_label("Pragmatic", exact=True).check()
    for alpha in 4, 0:
        page.locator("#rationality").fill(str(alpha))
        expected = construal.interpret(
            "Some students passed.", "Most students passed.", alpha=alpha, explain=True
        )
        expect(page.locator("strong.pragmatic")).to_have_text(f"{expected.probability:.3f}")
        expect(page.locator("strong.literal")).to_have_text(f"{expected.literal:.3f}")
    expect(page.locator("#answers")).to_contain_text("“All students passed.”")


def test_errors_are_marked_in_place_until_they_are_mended(page):
    page.get_by_label("Premises").fill("Al sings.\n\N{MATHEMATICAL BOLD CAPITAL A}nn is taller Bob.")
    expect(page.locator("mark")).to_have_text("Bob")
    expect(page.locator("#english-error")).to_contain_text("Premises, line 2: “Bob” cannot come here.")
    expect(page.locator("#answers")).to_be_empty()
    page.get_by_label("Premises").fill("Al sings.\nTweety flies.\nAl does not sing.")
    expect(page.locator("mark")).to_have_text(["Al sings.", "Al does not sing."])
    page.get_by_label("Premises").fill("Tweety flies.")
    expect(page.locator("#answers")).to_contain_text("entailed")
    expect(page.locator("mark")).to_have_count(0)


def test_every_example_has_an_answer_and_fits_a_narrow_screen(page):
    page.set_viewport_size({"width": 320, "height": 640})
    examples = page.locator("#examples optgroup option").all_inner_texts()
    assert len(examples) > 10
    for example in examples:
        choose(page, example)
        assert page.locator(".error").all_inner_texts() == ["", ""], example
        assert page.locator(".results:visible .card").count(), example
        assert not re.search("NaN|undefined|null", page.locator(".results:visible").inner_html()), example
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 320, example
        assert page.evaluate(FIND_BROKEN_WORDS) == [], example


def test_the_agents_follow_the_table_and_the_sliders(page):
    choose(page, "A reference game")
    expect(row(page, "listener", 0)).to_have_text(["0.60", "0.40", "0"])
    page.locator("#alpha").fill("2")
    expect(row(page, "speaker", 1)).to_have_text(["0.20", "0", "0", "0.80"])
    page.get_by_label("circle in blue circle").uncheck()
    expect(row(page, "listener", 0)).to_have_text(["0.33", "0.67", "0"])
    expect(row(page, "listener", 3)).to_have_text(["undefined"])
    page.get_by_label("Remove circle").click()
    page.get_by_label("Prior of blue circle").fill("-1")
    expect(page.locator(".cell-error")).to_contain_text("Prior of blue circle")
    page.get_by_label("Prior of blue circle").fill("3")
    expect(row(page, "literal", 0)).to_have_text(["0.25", "0.75", "0"])
    page.get_by_label("Degrees of truth").check()
    page.get_by_label("blue in blue circle").fill("0.5")
    expect(row(page, "literal", 0)).to_have_text(["0.40", "0.60", "0"])


def test_a_drag_ends_on_the_last_value(page):
    choose(page, "A reference game")
    box = page.locator("#alpha").bounding_box()
    page.mouse.move(box["x"] + 2, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 5, middle, steps=60)
    page.mouse.up()
    expect(page).to_have_url(re.compile("alpha=10"))
    expect(row(page, "speaker", 1)).to_have_text(["<0.01", "0", "0", ">0.99"])


def test_a_link_holds_the_state(page):
    choose(page, "Scalar implicature")
    page.get_by_label("Utterance 2").fill("50% & #some")
    page.get_by_label("Depth").fill("3")
    expect(page.locator("#listener h2")).to_contain_text("L3")
    page.get_by_text("Copy link").click()
    expect(page.locator("#notice")).to_contain_text("copied")
    other = page.context.new_page()
    other.goto(page.evaluate("() => navigator.clipboard.readText()"))
    expect(other.locator("#agents")).to_have_text(page.locator("#agents").text_content())
    page.go_back()
    expect(page.get_by_label("Premises")).to_have_value("Most birds fly.\nTweety is a bird.")


def test_a_damaged_link_says_so(page):
    page.goto(page.url + '#view=game&table={"worlds":[1]&depth=1e9&alpha=2')
    expect(page.locator("#notice")).to_contain_text("table, depth")
    expect(row(page, "speaker", 1)).to_have_text(["0.20", "0", "0", "0.80"])


def test_text_stays_text(page):
    page.get_by_label("Premises").fill(MARKUP)
    expect(page.locator("mark")).to_have_text("<")
    choose(page, "A reference game")
    page.get_by_label("World 1").fill(MARKUP)
    page.get_by_label("Utterance 1").fill("__proto__")
    expect(page.locator("#listener thead")).to_contain_text(MARKUP)
    expect(page.locator("#listener tbody tr").first).to_have_text("__proto__0.600.400")
    assert page.locator("img").count() == 0


def test_the_keyboard_is_enough(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def tab_to(target):
        for _ in range(60):
            press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        raise AssertionError(f"Tab never reaches {target}")

    tab_to(page.get_by_label("Question"))
    press("Control+a")
    page.keyboard.type("All birds fly.")
    press("Control+Enter")
    expect(page.locator("#answers h2").first).to_have_text("All birds fly.")
    press("Tab", "ArrowRight")
    expect(page.locator("strong.pragmatic")).to_be_visible()
    tab_to(page.get_by_label("English"))
    press("ArrowRight")
    tab_to(page.get_by_text("Add a world"))
    press("Enter")
    page.keyboard.type("a world")
    tab_to(page.get_by_label("green in a world"))
    press("Space")
    tab_to(page.get_by_label("Depth"))
    press("ArrowRight")
    expect(page.locator("#listener h2")).to_contain_text("L2")
    expect(row(page, "literal", 1)).to_have_text(["0", "0", "0.50", "0.50"])


def test_the_table_of_shifts_has_every_situation(page):
    page.get_by_label("Pragmatic", exact=True).check()
    with page.expect_response(lambda response: "books" in (response.request.post_data or "")) as captured:
        submit_argument(page, "Some students read some books.", "Most students read all books.")
    situations = captured.value.json()["situations"]
    assert len(situations) > 8
    expect(page.locator("#shifts tbody tr")).to_have_count(len(situations))
    literal, pragmatic = page.locator("#shifts tbody tr").last.locator("td").all_inner_texts()[1:]
    assert float(pragmatic) > float(literal)


def test_a_distribution_keeps_its_digits_and_fits_its_axis(page):
    submit_argument(page, "Al weighs 1234 kg.", "How heavy is Al?")
    expect(page.locator("#answers td")).to_have_text(["1234", "1234 and 1234"])
    assert "1234" in page.locator(".tick").all_text_contents()
    submit_argument(page, "Three guests left.", "How many guests left?")
    mean, interval = page.locator("#answers td").all_inner_texts()
    ticks = list(map(float, page.locator(".tick").all_text_contents()))
    step = ticks[1] - ticks[0]
    for value in map(float, [mean, *interval.split(" and ")]):
        assert ticks[0] - step < value < ticks[-1] + step


def test_a_typo_in_a_degree_question_gets_a_warning(page):
    submit_argument(page, "Albert is tall.", "How tall is Albret?")
    expect(page.locator("#answers .note")).to_contain_text("Did you mean “Albert”?")


def test_an_unsound_theory_is_explained_while_it_is_selected(page):
    expect(page.locator("#theory option")).to_have_text(list(THEORIES))
    expect(page.locator("#theory-warning")).to_be_hidden()
    choose(page, "Chairs, as published")
    submit_argument(page, "All men are mortal.\nSocrates is a man.", "Socrates is mortal.")
    expect(page.locator("#theory-warning")).to_contain_text("bernardy2018 is not logically sound")
    page.locator("#default-theory").click()
    expect(page.locator("#answers .chance")).to_contain_text("1 entailed")
    expect(page.locator("#theory-warning")).to_be_hidden()


def test_a_pasted_list_is_accepted_and_marked_in_place(page):
    submit_argument(
        page, "My argument:\n1. All men are mortal.\n2) Al is a man.", "Conclusion: Al is mortal."
    )
    expect(page.locator("#answers .chance")).to_contain_text("1 entailed")
    expect(page.locator("#answers .note")).to_have_text("“My argument:” was skipped as a heading.")
    submit_argument(page, "1. Al sings.\n2. Ann is taller Bob.", "Al sings.")
    expect(page.locator("mark")).to_have_text("Bob")


def test_a_degree_question_is_answered_whatever_its_first_word(page):
    submit_argument(page, "Al is 180 cm tall.", "And how tall is Al?")
    expect(page.locator("#answers td").first).to_have_text("180")


def test_progress_is_shown_while_a_request_is_pending(page):
    pending_routes = []
    page.route("**/api/infer", lambda route: pending_routes.append(route))
    expect(page.locator("#progress")).to_be_hidden()
    click_button(page, "Answer")
    expect(page.locator("#progress")).to_be_visible()
    pending_routes[0].continue_()
    expect(page.locator("#progress")).to_be_hidden()


def test_the_answer_is_in_the_viewport_of_a_phone(page):
    page.set_viewport_size(PHONE_VIEWPORT)
    expect(page.locator("#answers strong")).to_be_in_viewport()
    expect(page.locator("#result-preview")).to_be_hidden()
    submit_argument(page, "Al sings.\n" * 9 + "Most birds fly.\nTweety is a bird.", "Tweety flies.")
    page.evaluate("() => scrollTo(0, 0)")
    expect(page.locator("#result-preview")).to_contain_text(page.locator("#answers strong").inner_text())
    page.locator("#result-preview").click()
    expect(page.locator("#answers strong")).to_be_in_viewport()


def test_back_and_reload_keep_the_hidden_view(page):
    submit_argument(page, "Al sings.", "Al sings.")
    page.get_by_label("Truth table").check()
    page.get_by_label("Utterance 1").fill("navy")
    page.go_back()
    expect(page.get_by_label("Premises")).to_have_value("Al sings.")
    page.reload()
    page.get_by_label("Truth table").check()
    expect(page.get_by_label("Utterance 1")).to_have_value("navy")
    page.get_by_label("Utterance 1").fill("azure")
    page.reload()
    expect(page.get_by_label("Utterance 1")).to_have_value("azure")
    page.get_by_label("English").check()
    expect(page.get_by_label("Premises")).to_have_value("Al sings.")


def test_a_double_click_removes_one_row_and_edits_can_be_undone(page):
    choose(page, "A reference game")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    page.get_by_label("Remove green", exact=True).dblclick()
    assert get_utterance_names(page) == ["blue", "square", "circle"]
    type_text(page, "Utterance 1", "navy")
    page.keyboard.press("Control+z")
    assert get_utterance_names(page) == ["blue", "square", "circle"]
    click_button(page, "Undo")
    assert get_utterance_names(page) == ["blue", "green", "square", "circle"]
    click_button(page, "Redo")
    page.keyboard.press("Control+Shift+z")
    assert get_utterance_names(page) == ["navy", "square", "circle"]
    choose(page, "Hat and glasses")
    click_button(page, "Undo")
    assert get_utterance_names(page) == ["navy", "square", "circle"]


def test_unticking_degrees_of_truth_keeps_the_degrees(page):
    choose(page, "Overinformative colour")
    page.get_by_label("Degrees of truth").uncheck()
    expect(row(page, "literal", 0)).to_have_text(["1", "0", "0"])
    page.reload()
    expect(page.get_by_label("small in small blue")).to_be_checked()
    expect(page.get_by_label("small in big blue")).not_to_be_checked()
    page.get_by_label("Degrees of truth").check()
    expect(page.get_by_label("small in big blue")).to_have_value("0.2")
    expect(row(page, "literal", 0)).to_have_text(["0.67", "0.17", "0.17"])


def test_numbers_are_parsed_as_in_a_file(page, tmp_path):
    path = tmp_path / "game.csv"
    path.write_text(
        ";a;b;c;cost\nblue;1;1;0;0,5\ngreen;0;0;1;0\nsquare;1;0;1;0\ncircle;0;1;0;0\nprior;1/2;1/4;25%"
    )
    expected = construal.rsa.Game.from_table(path).listener()["blue"]
    choose(page, "A reference game")
    for world, text in {"blue square": "1/2", "blue circle": "1/4", "green square": "25%"}.items():
        type_text(page, f"Prior of {world}", text)
    type_text(page, "Cost of blue", "0,5")
    page.get_by_label("Cost of blue").hover()
    page.mouse.wheel(0, -100)
    expect(row(page, "listener", 0)).to_have_text([f"{expected['a']:.2f}", f"{expected['b']:.2f}", "0"])
    expect(page.get_by_label("Cost of blue")).to_have_value("0,5")


def test_each_error_is_shown_below_its_cell(page):
    choose(page, "A reference game")
    page.get_by_label("Cost of green").fill("cheap")
    page.get_by_label("Utterance 4").fill("blue ")
    expect(page.locator("tr:has([aria-invalid]) + tr")).to_have_text(
        ["Cost of green: 'cheap' is not a number.", re.compile("Utterance 4: .*“blue” is already used")]
    )
    expect(page.get_by_label("Cost of green")).to_have_accessible_description(re.compile("not a number"))
    page.get_by_label("Cost of green").fill("")
    page.get_by_label("Utterance 4").fill("round")
    expect(row(page, "listener", 0)).to_have_text(["0.60", "0.40", "0"])
    expect(page.locator(".cell-error, #truth [aria-invalid]")).to_have_count(0)


def test_a_table_starts_empty_and_its_names_are_readable_on_a_phone(page):
    page.set_viewport_size(PHONE_VIEWPORT)
    choose(page, "A reference game")
    click_button(page, "Start empty")
    assert get_utterance_names(page) == ["", ""]
    expect(page.locator("#truth :checked, #agents .card")).to_have_count(0)
    page.keyboard.type("Wilhelmina ate some but not all of the cookies")
    page.get_by_label("Utterance 1").fill("some of them")
    page.get_by_label("some of them in Wilhelmina").check()
    expect(row(page, "literal", 0)).to_have_text(["1", "0"])
    for _ in range(5):
        click_button(page, "Add a world")
    expect(page.get_by_label("Utterance 1")).to_be_in_viewport(ratio=1)
    for editor in page.locator("#truth textarea").all():
        assert editor.evaluate("node => node.scrollHeight <= node.clientHeight + 1")
        assert editor.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") >= 14


def test_a_request_is_retried_once_the_server_is_back(page):
    choose(page, "A reference game")
    page.route("**/api/rsa", lambda route: route.abort("connectionrefused"))
    page.locator("#alpha").fill("2")
    expect(page.locator("#game-error")).to_contain_text("The server did not answer")
    with page.expect_request("**/api/rsa"):
        click_button(page, "Retry")
    expect(page.locator("#agents")).to_have_attribute("aria-busy", "false")
    page.unroute("**/api/rsa")
    expect(row(page, "speaker", 1)).to_have_text(["0.20", "0", "0", "0.80"])
    expect(page.locator("#game-error")).to_be_empty()
    expect(page.locator("#game-retry")).to_be_hidden()


def test_a_link_with_json_numbers_opens(page):
    table = '{"worlds":["a","b"],"utterances":["u"],"meaning":[[1,0.5]],"prior":[1,4],"cost":[0]}'
    page.goto(f"{page.url.partition('#')[0]}#view=game&table={table}")
    expect(row(page, "literal", 0)).to_have_text(["0.33", "0.67"])
