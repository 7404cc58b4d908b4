"""A stand-in for a kubelet, which echoes what follows an upgrade, and a client that tries it through an API server."""

import socket
import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import PATIENCE_SECONDS, Harness

# The answer to the command `false`. kubectl prints it, where it could make nothing of an echo.
REFUSAL = "the kubelet runs no command"


class Kubelet(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        self.close_connection = True
        if "command=false" in self.path:
            self.send_response_only(403)
            self.send_header("Content-Length", str(len(REFUSAL)))
            self.end_headers()
            self.wfile.write(REFUSAL.encode())
            return
        self.send_response_only(101)
        self.send_header("Connection", "Upgrade")
        self.send_header("Upgrade", self.headers["Upgrade"])
        self.end_headers()
        with suppress(OSError):
            self.wfile.writelines(self.rfile)

    def do_GET(self) -> None:
        self.do_POST()


def start_kubelet(harness: Harness) -> int:
    """Gives its port."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(harness.folder / "gateway.crt", harness.folder / "gateway.key")
    server = harness.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Kubelet))
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    harness.callback(server.shutdown)
    return server.server_port


def echo_through(harness: Harness, address: str, request: str, protocol: str, token: str) -> str:
    """Upgrades a connection and sends a line over it. Says what went wrong, or nothing if the line came back."""
    host, port = address.split(":")
    tls = ssl.create_default_context(cafile=harness.folder / "gateway.crt")
    head = [f"{request} HTTP/1.1", f"Host: {address}", f"Authorization: Bearer {token}"]
    head += ["Connection: Upgrade", f"Upgrade: {protocol}", "Content-Length: 0"]
    try:
        plain = socket.create_connection((host, int(port)), PATIENCE_SECONDS)
        with tls.wrap_socket(plain, server_hostname=host) as connection, connection.makefile("rb") as answer:
            connection.sendall("\r\n".join([*head, "", ""]).encode())
            if b" 101 " not in (status := answer.readline()):
                return f"the answer is {status!r}"
            while answer.readline().strip():
                pass
            connection.sendall(b"hello\n")
            return "" if (echo := answer.readline()) == b"hello\n" else f"the echo is {echo!r}"
    except OSError as error:
        return repr(error)
