"""Records the README's animation: the tour's first debate, as the static site plays it in Chromium."""

import functools
import io
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from browser import chromium
from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

ROOT = Path(__file__).parent.parent
ANIMATION = ROOT / "docs/images/stage.webp"
MAX_BYTES = 1_500_000
WIDTH, HEIGHT = 1280, 720
# When a step's frames are taken, in milliseconds from its start. The first is after the words have faded in,
# which would cost many bytes, and by the last nothing moves any more.
FRAME_TIMES = [350, 500, 650, 800, 1000, 1300, 1650, 2000]
STEP_MS = 2800
VERDICT_MS = 5000

# Keeps the page's animations from running, so that a frame does not depend on how fast the machine is.
FREEZE = {"playbackRate": 0}
SET_TIME = "document.getAnimations().forEach(animation => { animation.currentTime = arguments[0]; })"
FINISH = "document.getAnimations().forEach(animation => animation.finish())"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: object) -> None:
        pass


def serve_site() -> str:
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=ROOT / "site"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def screenshot(browser: webdriver.Chrome, time_ms: int) -> Image.Image:
    browser.execute_script(SET_TIME, time_ms)
    return Image.open(io.BytesIO(browser.get_screenshot_as_png())).convert("RGB")


def record(browser: webdriver.Chrome) -> tuple[list[Image.Image], list[int]]:
    """The frames, and for how many milliseconds each is shown."""
    size = {"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    browser.get(serve_site() + "#/replay/sample/tab=stage&step=1")
    step_count = len(browser.find_elements(By.CSS_SELECTOR, ".stage-steps button"))
    browser.execute_script(FINISH)
    browser.execute_cdp_cmd("Animation.setPlaybackRate", FREEZE)

    frames = [screenshot(browser, 0)]
    durations = [STEP_MS]
    for step in range(2, step_count + 1):
        webdriver.ActionChains(browser).send_keys(Keys.ARROW_RIGHT).perform()
        browser.find_element(By.XPATH, f"//*[@id='stage-step'][.='Step {step} of {step_count}']")
        end_ms = VERDICT_MS if step == step_count else STEP_MS
        for time_ms, next_ms in zip(FRAME_TIMES, [*FRAME_TIMES[1:], end_ms], strict=True):
            frames.append(screenshot(browser, time_ms))
            durations.append(next_ms - time_ms)
    return frames, durations


def main() -> None:
    # Grey edges on letters compress far better than coloured ones.
    with chromium("disable-lcd-text") as browser:
        frames, durations = record(browser)
    frames[0].save(
        ANIMATION, save_all=True, append_images=frames[1:], duration=durations, lossless=True, minimize_size=True
    )
    size = ANIMATION.stat().st_size
    print(f"{ANIMATION.relative_to(ROOT)}: {sum(durations) / 1000:.0f} s, {size:,} bytes")
    if size > MAX_BYTES:
        sys.exit(f"The animation is larger than {MAX_BYTES:,} bytes.")


if __name__ == "__main__":
    main()
