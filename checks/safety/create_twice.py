"""A create that went through is not recorded, though the list shows it, so the next apply makes
a second."""

import os
import signal
import subprocess
import threading
import time

from harness import DROP, Mock, Tofu, check, finish

HCL = 'resource "mock_widget" "a" { name = "a" }'


def attempt(what, answer):
    arrived = threading.Event()

    def habit(method, path, body):
        if method == "POST" and not arrived.is_set():
            made = mock.add(path, body)
            arrived.set()
            return answer or (time.sleep(4) or (201, made))
        return None

    mock = Mock(habit)
    tofu = Tofu(mock)
    tofu.write(HCL)
    first = subprocess.Popen(
        ["tofu", "apply", "-auto-approve", "-no-color"],
        cwd=tofu.folder,
        env={**os.environ, **tofu.env},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    assert arrived.wait(120)
    if answer is None:  # tofu says "Gracefully shutting down", and would wait for the answer.
        first.send_signal(signal.SIGINT if what == "one Ctrl-C" else signal.SIGTERM)
    first.wait(120)
    tofu.apply()
    check(
        len(mock.objects) == 1,
        f"{what}, then another apply: {len(mock.objects)} on the server, {len(tofu.state())} in"
        " state",
    )


for case in (
    ("504", (504, {"message": "Gateway timeout"})),
    ("a dropped connection", DROP),
    ("one Ctrl-C", None),
    ("SIGTERM", None),
):
    attempt(*case)
finish()
