import re
import shutil
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tests.browser.actions import downloaded, press, scanned_link, upload
from tests.browser.test_room import a_whole_class
from tests.harness import ROOT, free_port, serve

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
ROLLOUT = b"reward,value,next_value,terminated,truncated,advantage\n" + b"1,2,2,1,0,-1\n" * 100_000
SELF_SIGNED = "req -x509 -newkey rsa:2048 -nodes -subj /CN=classroom.test -keyout privkey.pem -out fullchain.pem"

pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx and openssl")


@pytest.fixture
def behind_nginx(tmp_path):
    """The recipe exactly as docs/deploy.md gives it, but for its ports, its name and its certificate's folder."""
    recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deploy.md").read_text("utf-8"), re.DOTALL)[1]
    subprocess.run(["openssl", *SELF_SIGNED.split()], cwd=tmp_path, check=True, capture_output=True)
    shared = {"base": "/lab", "rooms": tmp_path / "rooms.sqlite"}
    with serve(**shared) as first, serve(**shared) as second:
        plain, secure = free_port(), free_port()
        local = {
            "127.0.0.1:8501": f"127.0.0.1:{first.port}",
            "127.0.0.1:8502": f"127.0.0.1:{second.port}",
            "listen 80": f"listen 127.0.0.1:{plain}",
            "listen 443": f"listen 127.0.0.1:{secure}",
            "/etc/ssl/pglab": str(tmp_path),
            "https://lab.example.edu": f"https://classroom.test:{secure}",
            "lab.example.edu": "classroom.test",
        }
        recipe = re.sub("|".join(local), lambda found: local[found[0]], recipe)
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
            yield f"https://classroom.test:{secure}/lab", f"http://classroom.test:{plain}/lab", tmp_path / "replicas"
            nginx.terminate()


def test_the_nginx_recipe(open_page, browser, behind_nginx):
    base, plain_base, log = behind_nginx
    for _ in range(20):  # until a student has been seated at each replica
        page = open_page(f"{base}/check?gamma=0.9", ignore_https_errors=True)
        upload(page, ROLLOUT)
        expect(page.get_by_text("matches on all 100000 steps")).to_be_visible()
        assert downloaded(page, "Download the right values").count(b"\n") == 100_001
        if len(set(log.read_text().split())) == 2:
            break
    assert len(set(log.read_text().split())) == 2

    press(page, "PPO", "link")
    press(page, "Share")
    assert scanned_link(page).partition("?")[0] == f"{base}/ppo"
    home = open_page(base, ignore_https_errors=True)
    press(home, "Share")
    assert scanned_link(home).partition("?")[0].rstrip("/") == base

    with browser.new_context(ignore_https_errors=True) as context:
        assert context.new_page().goto(f"{plain_base}/ppo?eps=0.3").url == f"{base}/ppo?eps=0.3"


def test_a_room_across_two_replicas(open_page, behind_nginx):
    base, _, log = behind_nginx
    met = set()

    def seated(link, **options):
        """Until both replicas have someone, whoever lands with the others tries again."""
        while True:
            log.write_text("")
            page = open_page(base, ignore_https_errors=True, **options)
            replica = log.read_text().split()[-1]
            if len(met) == 2 or replica not in met:
                met.add(replica)
                page.goto(link)
                return page
            page.close()

    a_whole_class(seated, base)
    assert len(met) == 2
