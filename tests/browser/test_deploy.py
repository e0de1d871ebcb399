import re
import shutil
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tests.browser.actions import downloaded, hold_knob_at, press, readout, scanned_link, upload
from tests.harness import ROOT, free_port, serve, settle

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
ROLLOUT = b"reward,value,next_value,terminated,truncated,advantage\n" + b"1,2,2,1,0,-1\n" * 100_000


def test_a_reload_after_a_restart_shows_the_same_screen(open_page):
    port = free_port()
    with serve(port=port) as server:
        page = open_page(f"{server.url}/bandit?view=gap&offset=4&lang=zh")
        hold_knob_at(page, 0.4)
        page.mouse.up()
        settle(page)
        before = readout(page)
    with serve(port=port):
        page.reload()
        settle(page)
        assert readout(page) == before


def test_visitors_get_no_developer_menu(open_page):
    page = open_page("/")
    page.get_by_test_id("stMainMenu").locator("button").click()
    expect(page.get_by_text("Dark")).to_be_visible()
    expect(page.get_by_text(re.compile("Deploy|Clear cache|Rerun"))).to_have_count(0)


@pytest.fixture
def behind_nginx(tmp_path):
    """The recipe exactly as docs/deploy.md gives it, but for its ports and its name."""
    recipe, port = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deploy.md").read_text(), re.DOTALL)[1], free_port()
    with serve(base="/lab") as first, serve(base="/lab") as second:
        local = {":8501": f":{first.port}", ":8502": f":{second.port}", "listen 80": f"listen 127.0.0.1:{port}"}
        recipe = re.sub(
            "|".join(local), lambda found: local[found[0]], recipe.replace("lab.example.edu", "classroom.test")
        )
        folders = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        log = f"log_format replica $upstream_addr; access_log {tmp_path}/replicas replica;"
        config = tmp_path / "nginx.conf"
        config.write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {folders} {log} {recipe} }}"
        )
        with subprocess.Popen([NGINX, "-e", "stderr", "-c", config]) as nginx:
            while not (tmp_path / "pid").exists() and nginx.poll() is None:
                time.sleep(0.05)
            yield f"http://classroom.test:{port}/lab", tmp_path / "replicas"
            nginx.terminate()


@pytest.mark.skipif(not NGINX, reason="needs nginx")
def test_the_nginx_recipe(open_page, behind_nginx):
    base, log = behind_nginx
    for _ in range(20):  # until a student has been seated at each replica
        page = open_page(f"{base}/check?gamma=0.9")
        upload(page, ROLLOUT)
        expect(page.get_by_text("matches on all 100000 steps")).to_be_visible()
        assert downloaded(page, "Download the right values").count(b"\n") == 100_001
        if len(set(log.read_text().split())) == 2:
            break
    assert len(set(log.read_text().split())) == 2

    press(page, "PPO", "link")
    press(page, "Share")
    assert scanned_link(page) == f"{base}/ppo?lang=en"
    home = open_page(base)
    press(home, "Share")
    assert scanned_link(home).replace("/?", "?") == f"{base}?lang=en"
