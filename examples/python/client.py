"""Asks kubeverdict about every object in a file, as one bundle.

pip install -r requirements.txt
./generate
python client.py 127.0.0.1:50051 ../deployment.yaml
"""

import sys
from pathlib import Path

import grpc

from kubeverdict.v1.service_pb2 import Source, ValidateBundleRequest
from kubeverdict.v1.service_pb2_grpc import ValidationServiceStub


def main(address: str, file: Path) -> int:
    request = ValidateBundleRequest(sources=[Source(name=file.name, text=file.read_text(encoding="utf-8"))])
    with grpc.insecure_channel(address) as channel:
        response = ValidationServiceStub(channel).ValidateBundle(request, timeout=10)
    for verdict in response.verdicts:
        for error in verdict.errors:
            print(f"{verdict.source}:{error.position.line}: {error.field}: {error.detail}")
    return 1 if response.summary.invalid else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
