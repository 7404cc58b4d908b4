"""A real kube-apiserver on loopback, and kubectl and helm aimed at it by a kubeconfig of their own."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.request import Request

from harness import ROOT, Harness, exchange, free_address, wait_for

TOKEN = "interop"
CHART = ROOT / "deploy/kubernetes"


class ApiServer:
    """It has its own etcd, which outlives a restart. The harness must have a certificate."""

    def __init__(self, harness: Harness, release: str) -> None:
        self.harness, self.release, self.address = harness, release, free_address()
        self.audit_log = harness.folder / f"audit-{release}.log"
        (harness.folder / f"tokens-{release}").write_text(f"{TOKEN},admin,1,system:masters\n")
        rules = [{"level": "Metadata", "users": ["admin"]}]
        policy = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": rules}
        (harness.folder / f"audit-{release}.json").write_text(json.dumps(policy))
        self.store, peer = f"http://{free_address()}", f"http://{free_address()}"
        etcd = f"""etcd --data-dir=etcd-{release} --unsafe-no-fsync --listen-client-urls={self.store}
            --advertise-client-urls={self.store} --listen-peer-urls={peer} --initial-advertise-peer-urls={peer}
            --initial-cluster=default={peer}"""
        harness.spawn(*etcd.split(), stderr=subprocess.DEVNULL)
        self.start()

    def start(self) -> None:
        command = f"""kube-apiserver-{self.release} --etcd-servers={self.store} --bind-address=127.0.0.1
            --advertise-address=127.0.0.1 --secure-port={self.address.split(":")[1]} --tls-cert-file=gateway.crt
            --tls-private-key-file=gateway.key --endpoint-reconciler-type=none --authorization-mode=RBAC
            --token-auth-file=tokens-{self.release} --service-cluster-ip-range=10.96.0.0/12
            --service-account-issuer=local --service-account-key-file=gateway.key
            --service-account-signing-key-file=gateway.key --audit-policy-file=audit-{self.release}.json
            --audit-log-path={self.audit_log}"""
        self.process = self.harness.spawn(*command.split(), stderr=subprocess.DEVNULL)

    def accepts(self, path: str, manifest: object) -> bool:
        """Whether a dry run of its creation passes."""
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        url = f"https://{self.address}{path}?dryRun=All&fieldValidation=Strict"
        return exchange(Request(url, json.dumps(manifest).encode(), headers))[0] == 201


@dataclass
class Client:
    """kubectl and helm, aimed at one address and namespace."""

    name: str
    address: str
    config: Path

    def command(self, program: str, *arguments: str | Path) -> list[str | Path]:
        cache = [f"--cache-dir={self.config}-cache"] if program == "kubectl" else []
        return [program, f"--kubeconfig={self.config}", *cache, *arguments]

    def run(self, program: str, *arguments: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
        command = self.command(program, *arguments)
        return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=300, check=False)

    def kubectl(self, arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return self.run("kubectl", *arguments.split(), *["-f", "-"] * bool(stdin), stdin=stdin)

    def works(self, arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        done = self.kubectl(arguments, stdin)
        if done.returncode:
            raise SystemExit(f"FAILED: {self.name}: kubectl {arguments}\n{done.stderr}")
        return done


def write_kubeconfig(file: Path, contexts: dict[str, tuple[str, str]]) -> None:
    """Each context has an address, a token, and the namespace of its name. The first is the current one."""
    config = {
        "clusters": [
            {"name": name, "cluster": {"server": f"https://{address}", "certificate-authority": "gateway.crt"}}
            for name, (address, _) in contexts.items()
        ],
        "users": [{"name": name, "user": {"token": token}} for name, (_, token) in contexts.items()],
        "contexts": [{"name": it, "context": {"cluster": it, "user": it, "namespace": it}} for it in contexts],
        "current-context": next(iter(contexts)),
    }
    file.write_text(json.dumps(config))
    file.chmod(0o600)


def client(harness: Harness, name: str, address: str) -> Client:
    made = Client(name, address, harness.folder / f"{name}.kubeconfig")
    write_kubeconfig(made.config, {name: (address, TOKEN)})
    wait_for(name, lambda: made.kubectl("get --raw /readyz").returncode == 0, pause=0.5)
    return made
