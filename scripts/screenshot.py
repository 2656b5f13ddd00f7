"""Takes the README's picture of the visualiser: python scripts/screenshot.py [OUTPUT.png]"""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

TEXT = "复旦大学的研究团队周一在上海发布了一份报告。"
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def photograph(url: str, output: Path) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1000, "height": 600}, device_scale_factor=2)
        page.goto(url)
        page.fill("#text", TEXT)
        page.press("#text", "Control+Enter")
        page.locator(".nltp-drawing").wait_for()
        page.screenshot(path=output, full_page=True)
        browser.close()


def main() -> None:
    output = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs/visualiser.png"
    with subprocess.Popen([sys.executable, "-m", "nltp", "serve", "--port", "0"], stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            line = server.stderr.readline().decode()
            if not line.startswith("Serving on"):
                sys.exit(line)
            photograph(line.split()[-1], output)
        finally:
            server.terminate()
    print(f"Wrote {output}")


if __name__ == "__main__":
    main()
