"""Lines from standard input, read in the background so that the camera never waits for them."""

from __future__ import annotations

import os
import queue
import signal
import sys
import threading


class Keyboard:
    """`seen` is what `prompt` was when the last line given out was typed, which may have been ahead of it."""

    def __init__(self) -> None:
        self.closed, self.prompt, self.seen = False, "", ""
        self._lines: queue.SimpleQueue[tuple[str, str] | None] = queue.SimpleQueue()
        if hasattr(signal, "SIGTTIN") and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or a job in the background would be suspended
        threading.Thread(target=self._listen, name="keyboard", daemon=True).start()

    def line(self, wait: bool = False) -> str | None:
        """The next line. None if there is none yet or, when waiting, if there never will be."""
        while not self.closed:
            try:
                typed = self._lines.get(wait, 0.2)
            except queue.Empty:
                if not wait:
                    break
            else:
                line, self.seen = typed or (None, "")
                self.closed = line is None
                return line
        return None

    def _listen(self) -> None:
        try:
            # Unbuffered: a thread that holds the lock of sys.stdin breaks Python's shutdown.
            with open(os.dup(0), "rb", buffering=0) as keys:
                encoding = sys.stdin.encoding  # UTF-8 for a Windows console, whatever its code page
                for line in keys:
                    self._lines.put((line.decode(encoding, errors="replace").strip(), self.prompt))
        except OSError:
            pass
        finally:
            self._lines.put(None)
