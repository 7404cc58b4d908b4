"""Small requests from which the server makes much, for the stress script. Each grows with the square of `count`."""

import json

from messages import bundle, field

ADMISSION = field(4, bytes([8 << 3, 1]))
CONTAINER = {"name": "app", "image": "app"}


def document(api_version: str, kind: str, name: str, **members: object) -> str:
    whole = {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **members}
    return f"---\n{json.dumps(whole, separators=(',', ':'))}\n"


def stateful_set(count: int) -> str:
    """Each claim that its controller makes gets every label of the selector."""
    labels = {f"label-{index}": "x" for index in range(count)}
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    spec = {
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": {"containers": [CONTAINER]}},
        "volumeClaimTemplates": [{"metadata": {"name": f"disk-{index}"}, "spec": claim} for index in range(count)],
    }
    return document("apps/v1", "StatefulSet", "store", spec=spec)


def defaulted_pod(count: int) -> str:
    """Each container gets every default of the LimitRange."""
    limit = {"type": "Container", "default": {f"b.io/device-{index}": "1" for index in range(count)}}
    containers = [CONTAINER | {"name": f"app-{index}"} for index in range(count)]
    limit_range = document("v1", "LimitRange", "defaults", spec={"limits": [limit]})
    return limit_range + document("v1", "Pod", "wide", spec={"containers": containers})


def charged_secrets(count: int) -> str:
    """Each Secret is charged to every quota."""
    spec = {"hard": {"secrets": str(count)}}
    quotas = [document("v1", "ResourceQuota", f"quota-{index}", spec=spec) for index in range(count)]
    return "".join(quotas + [document("v1", "Secret", f"secret-{index}") for index in range(count)])


def snapshot_of_names(count: int) -> str:
    """Each name stands for an object with that long an apiVersion."""
    header = {"kind": "Snapshot", "kubernetesVersion": "v1.34", "served": {"v1": ["Secret"]}}
    names = {
        "kind": "Names",
        "for": {"apiVersion": "a" * 20 * count + "/v1", "kind": "A"},
        "names": {"default": [f"a{index}" for index in range(5 * count)]},
    }
    documents = [f"---\n{json.dumps({'apiVersion': 'kubeverdict/v1'} | it)}\n" for it in [header, names]]
    return "".join(documents) + "# The end of the snapshot.\n"


def bundles(count: int) -> dict[str, bytes]:
    """Each shape by name, as a request for ValidateBundle."""
    with_names = bundle(document("v1", "Secret", "one")) + field(5, field(2, snapshot_of_names(count).encode()))
    return {
        "claim templates times labels": bundle(stateful_set(count)) + ADMISSION,
        "LimitRange defaults times containers": bundle(defaulted_pod(count)) + ADMISSION,
        "quotas times objects": bundle(charged_secrets(count)) + ADMISSION,
        "a snapshot's names times their apiVersion": with_names + ADMISSION,
    }


def review(count: int) -> bytes:
    """The webhook judges dependents too."""
    created = json.loads(stateful_set(count).removeprefix("---"))
    request = {"uid": "1", "operation": "CREATE", "namespace": "default", "object": created}
    return json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).encode()
