"""Generates octway.v1 from the repository's protocol. An sdist carries the result."""
import shutil
import subprocess
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).resolve().parent


def generate_messages() -> None:
    if not shutil.which("protoc"):
        raise SystemExit("building octway from its repository needs protoc (protobuf-compiler)")
    protocol, source = HERE.parents[1] / "proto", HERE / "src"
    subprocess.run(["protoc", f"-I{protocol}", f"--python_out={source}", f"--pyi_out={source}",
                    *sorted(map(str, protocol.glob("octway/v1/*.proto")))], check=True)


if not (HERE / "PKG-INFO").exists():
    generate_messages()
setup()
