"""The protocol's messages, which are left to protobuf, and the check that the tests use."""
import importlib
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, TypeAlias

Message: TypeAlias = Any
ROOT = Path(__file__).resolve().parents[2]
# In seconds. Only a fault takes this long.
PATIENCE = 60


def load_messages() -> Any:
    with tempfile.TemporaryDirectory() as out:
        files = sorted((ROOT / "proto/octway/v1").glob("*.proto"))
        subprocess.run(["protoc", f"-I{ROOT}/proto", f"--python_out={out}", *files], check=True)
        # Or an installed package of this name would be found in its place.
        for package in ("octway", "octway/v1"):
            Path(out, package, "__init__.py").touch()
        sys.path.insert(0, out)
        return importlib.import_module("octway.v1.service_pb2")


pb = load_messages()


def expect(got: object, wanted: object) -> None:
    assert got == wanted, f"{got!r}, where {wanted!r} was expected"
