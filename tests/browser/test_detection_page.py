from playwright.sync_api import expect


def test_the_criterion_follows_a_drag_in_the_plot(app):
    user = app("detection")
    plot = user.lab.locator(".wb-draggable").first
    box = plot.bounding_box()
    start, end = plot.evaluate("({_fullLayout: {xaxis}}) => [0, 3].map((x) => xaxis._offset + xaxis.l2p(x))")
    user.page.mouse.move(box["x"] + start, box["y"] + 200)
    user.page.mouse.down()
    user.page.mouse.move(box["x"] + end, box["y"] + 250, steps=8)
    user.page.mouse.up()
    user.page.mouse.move(box["x"] + start, box["y"] + 200, steps=3)
    expect(user.lab).to_contain_text("17% of signals are hits")
    expect(user.lab).to_contain_text("a miss")
