"""What pip calls to build from a checkout: maturin, once Node has built the page that the widget shows."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin


def build_wheel(
    wheel_directory: str, config_settings: dict[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    if not shutil.which("node"):
        raise SystemExit("Building from source needs Node, from https://nodejs.org. A wheel does not.")
    script = Path(__file__).resolve().parents[1] / "scripts" / "build-wheel.mjs"
    subprocess.run(["node", script, "--assets-only"], check=True)
    return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))
