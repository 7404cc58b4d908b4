"""Real servers on loopback, for the interop and stress scripts. All of them end with the `Harness`."""

import json
import re
import socket
import ssl
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SERVICE = "kubeverdict.v1.ValidationService"
PATIENCE_SECONDS = 60

_trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=_trust))
_ports_given: set[int] = set()


def check(holds: object, claim: str, evidence: object = "") -> None:
    if not holds:
        raise SystemExit(f"FAILED: {claim}\n{evidence}")
    print(f"ok: {claim}", flush=True)


def free_address() -> str:
    while True:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        if port not in _ports_given:
            _ports_given.add(port)
            return f"127.0.0.1:{port}"


def exchange(request: urllib.request.Request) -> tuple[int, str, list[str]]:
    """The status, the text and the warnings of an answer; 0 when there is none."""
    try:
        with _direct.open(request, timeout=PATIENCE_SECONDS) as response:
            return response.status, response.read().decode(), response.headers.get_all("Warning", [])
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.read().decode(), refusal.headers.get_all("Warning", [])
    except OSError as error:
        return 0, str(error), []


def fetch(url: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> tuple[int, str]:
    return exchange(urllib.request.Request(url, body, headers or {}))[:2]


def wait_for(what: str, is_there: Callable[[], object], pause: float = 0.05) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_there():
        if time.monotonic() > deadline:
            raise SystemExit(f"FAILED: gave up waiting for {what}")
        time.sleep(pause)


@dataclass
class Replica:
    grpc: str
    http: str
    process: subprocess.Popen[bytes]
    scheme: str

    def metrics(self) -> str:
        return fetch(f"{self.scheme}://{self.http}/metrics")[1]

    def call(self, method: str, request: object) -> Any:
        """By the Connect protocol. A failure is an answer with a `code`."""
        url, headers = f"{self.scheme}://{self.http}/{SERVICE}/{method}", {"Content-Type": "application/json"}
        status, text = fetch(url, json.dumps(request).encode(), headers)
        return json.loads(text) if status else {"code": text}

    def metric(self, series: str) -> float:
        """The sum of the series that start so, after their `kubeverdict_`."""
        lines = self.metrics().splitlines()
        return sum(float(line.rsplit(" ", 1)[1]) for line in lines if line.startswith(f"kubeverdict_{series}"))

    def calls(self) -> dict[str, int]:
        """How many calls have ended with each code that occurred."""
        totals: dict[str, int] = {}
        for code, count in re.findall(r'kubeverdict_calls_total\{.*code="(\w+)"\} ([1-9]\d*)', self.metrics()):
            totals[code] = totals.get(code, 0) + int(count)
        return totals

    def memory_mib(self, field: str) -> float:
        """`VmRSS` for the resident memory now, and `VmHWM` for its peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024


@dataclass
class Gateway:
    grpc: str
    backend: str


class Harness(ExitStack):
    def __init__(self, binary: Path) -> None:
        super().__init__()
        self.binary = binary.resolve()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))

    def spawn(
        self, *command: str | Path, stdout: int | None = None, stderr: int | None = None
    ) -> subprocess.Popen[bytes]:
        process = self.enter_context(subprocess.Popen(command, cwd=self.folder, stdout=stdout, stderr=stderr))
        self.callback(process.kill)
        return process

    def copy(self, file: str, replacements: dict[str, str]) -> None:
        """Copies a file of the project to the scratch folder, with other addresses or settings."""
        text = (ROOT / file).read_text()
        if replacements:
            text = re.sub("|".join(map(re.escape, replacements)), lambda found: replacements[found[0]], text)
        (self.folder / Path(file).name).write_text(text)

    def make_certificate(self) -> None:
        """A new gateway.crt and gateway.key for every server here. The certificate is its own authority."""
        command = """openssl req -x509 -newkey rsa:2048 -nodes -keyout gateway.key -out gateway.crt -subj /CN=interop
            -addext subjectAltName=IP:127.0.0.1,DNS:kubernetes -addext basicConstraints=critical,CA:FALSE"""
        subprocess.run(command.split(), cwd=self.folder, check=True, capture_output=True)
        _trust.load_verify_locations(self.folder / "gateway.crt")

    def replica(
        self, *flags: str, replacing: Replica | None = None, under: Sequence[str] = (), has_tls: bool = False
    ) -> Replica:
        scheme, tls = ("https", ["--tls-cert=gateway.crt", "--tls-key=gateway.key"]) if has_tls else ("http", [])
        grpc, http = (replacing.grpc, replacing.http) if replacing else (free_address(), free_address())
        addresses = ["--listen", grpc, "--http-listen", http]
        process = self.spawn(*under, self.binary, "serve", *addresses, *tls, "--log-level", "warn", *flags)
        wait_for("kubeverdict", lambda: fetch(f"{scheme}://{http}/readyz")[0] == 200)
        return Replica(grpc, http, process, scheme)

    def traefik(self, first: Replica, second: Replica, backend: str) -> Gateway:
        """Traefik with the configuration in examples/."""
        gateway, validate = Gateway(free_address(), free_address()), free_address()
        ports = {9000: gateway.grpc, 9001: gateway.backend, 9002: validate, 7000: backend}
        ports |= {50051: first.grpc, 8081: first.http, 50052: second.grpc, 8082: second.http}
        for name in ["traefik.yaml", "routes.yaml"]:
            self.copy(f"examples/traefik/{name}", {f"127.0.0.1:{port}": address for port, address in ports.items()})
        self.spawn("traefik", "--configFile", "traefik.yaml", stdout=subprocess.DEVNULL)
        wait_for("Traefik", lambda: fetch(f"http://{validate}/v1/validate")[0] == 400)
        return gateway
