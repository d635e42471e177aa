PAGE = "# Home\n\n" + "a chance $p^2$, and " * 40
# For each width, whether each comma is on the line of its formula.
TOGETHER = """() => Array.from({length: 60}, (_, step) => {
    const paragraph = document.querySelector("article p");
    paragraph.style.width = `${200 + step}px`;
    const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT), found = [];
    while (texts.nextNode()) {
        if (!texts.currentNode.data.startsWith(",")) continue;
        const comma = new Range();
        comma.setStart(texts.currentNode, 0);
        comma.setEnd(texts.currentNode, 1);
        found.push(comma.getBoundingClientRect().left > paragraph.getBoundingClientRect().left + 2);
    }
    return found;
}).flat()"""


def test_a_comma_stays_with_its_formula(page, build_site):
    page.goto(build_site({"index.md": PAGE}))
    assert page.evaluate(TOGETHER) == [True] * 40 * 60


SUM = " + ".join(["x"] * 12)
NUMBERED = rf"""# Home

$$ x \label{{short}} $$

$$ {SUM} + {SUM} \label{{long}} $$

\begin{{align}} & {SUM} \label{{row}} \\ & + {SUM} + {SUM} \label{{last}} \end{{align}}

See \eqref{{long}}.
"""
# For each numbered display, whether its number is clear of every part of the formula.
CLEAR = """() => [...document.querySelectorAll(".ml-numbered")].map((display) => {
    const number = display.querySelector(".ml-number, .katex-tag").getBoundingClientRect();
    const parts = [...display.querySelectorAll(".katex-html > :not(.katex-tag)")];
    return parts.length > 0 && parts.map((part) => part.getBoundingClientRect())
        .every((part) => part.right <= number.left || part.bottom <= number.top);
})"""


def test_a_number_never_covers_its_display(page, build_site):
    page.goto(build_site({"index.md": NUMBERED}))
    for width in (320, 700, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CLEAR) == [True] * 3
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.get_by_role("link", name="(2)").click()
    assert page.locator(".ml-numbered:has(> :target) .ml-number").inner_text() == "(2)"
