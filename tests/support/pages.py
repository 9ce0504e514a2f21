"""The client at /play, driven as a player would."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
PLAYABLE = '.hand [aria-disabled="false"]:not(.sent)'
_RECORD = """selector => {
  const seen = ((window.recorded ??= {})[selector] = []), texts = new WeakMap();
  const look = () => document.querySelectorAll(selector).forEach(node => {
    if (node.textContent && texts.get(node) !== node.textContent) seen.push(node.innerText);
    texts.set(node, node.textContent);
  });
  new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
}"""


def record(page, selector):
    """For what shows only for a moment, which `expect` can miss. Gives a function that lists the texts so far."""
    page.evaluate(_RECORD, selector)
    return lambda: [" ".join(text.split()) for text in page.evaluate("selector => recorded[selector]", selector)]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def cards_in(page, selector):
    return page.locator(f"{selector} [data-card]").evaluate_all("cards => cards.map(card => card.dataset.card)")


def play_a_card(page):
    """Wait for my turn, play the first legal card, and wait until it has left my hand."""
    card = page.locator(PLAYABLE).first.get_attribute("data-key")
    held = page.locator(f'.hand [data-key="{card}"]')
    held.click()
    expect(held).to_have_count(0)
    return card


def expect_to_show(page, view):
    """The page shows this view, in which its player is to play a card."""
    hand = view["hand"]
    expect(page.locator(PLAYABLE)).to_have_count(len(hand["legal_cards"]))
    assert sorted(cards_in(page, PLAYABLE)) == sorted(hand["legal_cards"])
    assert sorted(cards_in(page, ".hand")) == sorted(hand["my_cards"])
    assert cards_in(page, ".trick") == [play["card"] for play in hand["trick"]]
    assert page.locator(".last .card").count() == (4 if hand["last_trick"] else 0)
    assert cards_in(page, ".turned") == [card for card in [hand["turned_card"]] if card]
    ours = "ns" if view["my_seat"] in "NS" else "ew"
    assert page.locator(".facts .us").all_inner_texts() == [str(hand["tricks"][ours]), str(view["score"][ours])]


def expect_to_fit(page):
    width = page.viewport_size["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for card in page.locator(".hand .card").all():
        box = card.bounding_box()
        assert 0 <= box["x"] <= width - box["width"]
        assert box["y"] + box["height"] <= page.viewport_size["height"]
