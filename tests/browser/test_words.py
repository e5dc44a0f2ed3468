"""From a face-up lesson to the grid, a pupil's page and the next deck."""

from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.test_reading import pick
from tests.browser.test_teacher import FLAGS, button, give_name
from tests.server.visitor import SERVE


def test_a_missed_word_reaches_the_grid_and_the_next_deck(new_page, tmp_path):
    (tmp_path / "Tiere.csv").write_text("dog,Hund\ncat,Katze\ncow,Kuh\nowl,Eule\n")
    teacher, ann = new_page(viewport={"width": 320, "height": 240}), new_page()
    with harness.serving(tmp_path, *SERVE, *FLAGS, "--deck=Tiere.csv") as server:
        teacher.goto(f"{server.url}/teacher/projector?token=staff-room")
        teacher.request.put(f"{server.url}/teacher/lessons?game=memory&face_up=1")
        ann.goto(f"{server.url}/lesson?token=abc")
        give_name(ann, "Ann")
        pick(ann, "cow", "Kuh", "dog", "Katze", "cat", "Katze", "owl", "Eule")
        expect(ann.locator(".pw-bar")).to_contain_text("Round 2")
        expect(ann.locator("div.pw-item", has_text="cow")).to_have_count(0)
        pick(ann, "owl", "Eule", "dog", "Hund", "cat", "Katze")

        expect(teacher.locator(".top li")).to_contain_text(["50%"])
        button(teacher, "Hide the ranking").click()
        teacher.reload()
        expect(teacher.locator(".top li")).to_be_attached()
        expect(teacher.locator(".top li")).to_be_hidden()

        teacher.goto(f"{server.url}/teacher/words")
        expect(teacher.locator(".grid tbody th")).to_contain_text(["cat", "dog", "cow", "owl"])
        expect(teacher.locator("td.wrong, td.right")).to_have_text(["✕", "✕", "✓", "✓"])
        teacher.locator(".grid").evaluate("(grid) => (grid.scrollIntoView(), grid.scrollTop = 999)")
        name = teacher.get_by_role("link", name="Ann")
        expect(name).to_be_in_viewport(ratio=1)
        name.click()
        expect(teacher.locator(".word-list").first).to_have_text("catKatzedogHund")

        teacher.goto(f"{server.url}/teacher/words")
        teacher.get_by_label("Last day").fill("2001-01-01")
        button(teacher, "Show").click()
        expect(teacher.get_by_text("No words were tested here")).to_be_visible()
        teacher.get_by_role("link", name="The last 7 days").click()
        with teacher.expect_download() as download:
            teacher.get_by_role("link", name="Download as CSV").click()
        assert '"dog","Hund",0,1,"wrong"' in download.value.path().read_text("utf-8")
        button(teacher, "Set each pupil’s own missed words").dblclick()
        expect(teacher.locator(".lessons li")).to_contain_text(["for each pupil", "Tiere"])
        expect(teacher.locator(".lessons li")).to_have_count(2)
