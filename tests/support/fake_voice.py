import socket
import sys


class FakeVoice:
    """A speech program that hands each phrase to the test, and talks on until the test hangs up."""

    def __init__(self):
        self.server = socket.create_server(("127.0.0.1", 0))
        self.server.settimeout(60)

    def command(self, language):
        code = (
            f"import socket, sys; line = socket.create_connection({self.server.getsockname()}); "
            "line.sendall(sys.stdin.buffer.read()); line.recv(1)"
        )
        return [sys.executable, "-S", "-c", code]

    def hear(self):
        line, _ = self.server.accept()
        line.settimeout(60)
        return line.recv(1000).decode(), line
