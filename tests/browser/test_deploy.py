import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.actions import nudge, place, press, readout
from tests.harness import STREAMLIT, serve

# As a host that knows nothing of st.App would start it.
AS_A_PLAIN_SCRIPT = (
    sys.executable,
    "-c",
    """
import os, sys
from streamlit import config
from streamlit.web import bootstrap
config._main_script_path = os.path.abspath("app.py")
flags = dict(flag[2:].replace(".", "_", 1).split("=") for flag in sys.argv[1:])
flags |= {"server_port": int(flags["server_port"]), "server_headless": True}
bootstrap.load_config_options(flags)
bootstrap.run(config._main_script_path, False, [], flags)
""",
)


@pytest.mark.parametrize(
    ("command", "link", "shown"),
    [
        (STREAMLIT, "/gae?lam=1", "1.964"),
        (AS_A_PLAIN_SCRIPT, "/gae?lam=1", "1.964"),
        (AS_A_PLAIN_SCRIPT, "/?x=1", None),
    ],
    ids=["st.App", "plain", "plain-home"],
)
def test_a_link_as_a_fresh_servers_first_request(open_page, command, link, shown):
    with serve(command=command) as fresh:
        page = open_page(f"{fresh.url}{link}&lang=zh")
        assert not shown or shown in readout(page)
        expect(page.get_by_role("dialog")).to_have_count(0)
        press(page, "PPO", "link")
        nudge(page, "旧概率")
        assert place(page) == ("/ppo", {"lang": "zh", "old": "0.21"})
        assert "Traceback" not in fresh.log.read_text()


def test_visitors_get_no_developer_menu(open_page):
    page = open_page("/")
    page.get_by_test_id("stMainMenu").locator("button").click()
    expect(page.get_by_text("Dark")).to_be_visible()
    expect(page.get_by_text(re.compile("Deploy|Clear cache|Rerun"))).to_have_count(0)
