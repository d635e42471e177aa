"""The step-through diagram and the loss page's controls, on the course's real pages."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

COURSE = Path(__file__).parents[2] / "docs/course"
FORWARD, LOSS, BACKWARD = "04-forward-pass", "05-loss", "06-backpropagation"
PHONE = {"width": 390, "height": 844}


@pytest.fixture(scope="module")
def course(build_site, exhibits):
    """These three parts and their notation, among empty pages for their links to lead to."""
    real = {
        f"{name}.md": (COURSE / f"{name}.md").read_text(encoding="utf-8")
        for name in (FORWARD, LOSS, BACKWARD, "notation")
    }
    linked = re.findall(r"\]\(([\w-]+\.md)\)", "".join(real.values()))
    return build_site(dict.fromkeys(["index.md", *linked], "# Elsewhere\n") | real, widgets=exhibits)


def diagram_on(page, url):
    page.goto(url)
    diagram = page.locator(".ml-diagram")
    expect(diagram).to_have_attribute("data-mounted", "")
    return diagram


def shown_steps(diagram):
    return diagram.locator("li:visible strong").all_text_contents()


@pytest.mark.parametrize(("name", "count", "last"), [(FORWARD, 6, "a2"), (BACKWARD, 12, "dW1_12")])
def test_next_walks_to_the_end_and_nothing_shifts(page, course, name, count, last):
    diagram = diagram_on(page, f"{course}{name}/")
    titles = diagram.locator("li strong").all_text_contents()
    assert len(titles) == count
    height, button = diagram.bounding_box()["height"], diagram.get_by_role("button", name="Next")
    for title in titles[:-1]:
        assert shown_steps(diagram) == [title]
        expect(diagram.locator(f'[data-name="{last}"]')).to_be_hidden()
        button.click()
        assert diagram.bounding_box()["height"] == height
    assert shown_steps(diagram) == titles[-1:]
    expect(diagram.locator(f'[data-name="{last}"]')).to_be_visible()
    expect(button).to_be_disabled()


@pytest.mark.parametrize("name", [FORWARD, BACKWARD])
def test_each_formula_gives_the_numbers_that_its_step_reveals(page, course, name):
    diagram = diagram_on(page, f"{course}{name}/")
    for step, item in enumerate(diagram.locator("li").all()[1:], 2):
        formula = item.locator(".ml-display annotation").text_content()
        written = {float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", formula)}
        revealed = diagram.locator(f'text[data-steps="{step}"]').all_text_contents()
        assert revealed
        assert {float(text.lstrip("↑").replace("−", "-")) for text in revealed} <= written


def test_the_keyboard_steps_both_ways_and_each_step_is_announced(page, course):
    diagram = diagram_on(page, f"{course}{BACKWARD}/")
    status, back = diagram.get_by_role("status"), diagram.get_by_role("button", name="Back")
    diagram.get_by_role("button", name="Next").press("Enter")
    expect(status).to_have_text("Step 2 of 12. The first score. Score 1: 0.4500.")
    back.press("Space")
    back.press("Space")
    expect(back).to_be_focused()
    expect(status).to_contain_text("Step 1 of 12.")
    for key in "Tab", "End", "ArrowLeft":
        page.keyboard.press(key)
    expect(status).to_contain_text("Step 11 of 12. The hidden errors. Derivative for score 1: −0.2420.")
    expect(diagram.locator('[data-name="dW1_11"]')).to_be_hidden()
    diagram.get_by_label("All steps").press("Space")
    assert len(shown_steps(diagram)) == 12
    expect(diagram.locator('[data-name="dW1_11"]')).to_be_visible()


def test_without_javascript_every_step_and_number_shows(open_page, course):
    page = open_page(java_script_enabled=False)
    page.goto(f"{course}{BACKWARD}/")
    diagram = page.locator(".ml-diagram")
    assert len(shown_steps(diagram)) == 12
    assert diagram.locator("[data-name]:visible").count() == diagram.locator("[data-name]").count() > 0
    expect(diagram.locator(".ml-diagram__controls")).to_be_hidden()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_legible_and_accessible_on_a_phone(open_page, course, axe, scheme):
    page = open_page(viewport=PHONE, color_scheme=scheme)
    diagram = diagram_on(page, f"{course}{BACKWARD}/")
    diagram.get_by_role("slider").press("End")
    assert not axe(page, ".ml-diagram")
    assert diagram.locator("svg.ml-diagram__picture").evaluate("(svg) => svg.getScreenCTM().a") >= 0.95
    assert diagram.locator(".ml-display").evaluate_all(
        "(all) => all.every((e) => e.scrollWidth <= e.clientWidth + 2)"
    )
    boxes = diagram.locator("svg text").evaluate_all(
        "(all) => all.map((e) => e.getBoundingClientRect().toJSON())"
    )
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert across <= 0 or down <= 2  # a line's box is a little taller than its digits


def test_the_loss_figure_follows_the_label_and_the_prediction(page, course):
    page.goto(f"{course}{LOSS}/")
    figure = page.locator('[data-widget="chart"]')
    figure.get_by_role("button", name="Explore this figure").click()
    figure.get_by_role("slider").fill("0.9")
    expect(figure.get_by_role("status")).to_have_text("prediction 0.90, loss 0.105, gradient −0.10")
    figure.locator('[type="radio"][value="0"]').check()
    expect(figure.get_by_role("status")).to_have_text("prediction 0.90, loss 2.303, gradient 0.90")


def test_the_loss_question_takes_an_answer_before_the_reveal(page, course):
    page.goto(f"{course}{LOSS}/")
    question = page.locator(".admonition.question")
    reason = question.get_by_text("one chance in a hundred")
    expect(reason).to_be_hidden()
    question.get_by_label("0.01").check()
    question.get_by_role("button", name="Check").click()
    expect(question.locator("output")).to_have_text("Right.")
    expect(reason).to_be_visible()
