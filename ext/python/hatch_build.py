"""Compiles the library into the wheel, which needs Go and a C compiler."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileLibrary(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise SystemExit("building sqlite-hmm needs Go and a C compiler; install them, or install a built wheel")
        self.folder = tempfile.TemporaryDirectory()
        name = "hmm" + {"darwin": ".dylib", "win32": ".dll"}.get(sys.platform, ".so")
        library = Path(self.folder.name, name)
        command = ["go", "build", "-trimpath", "-ldflags=-s -w", "-buildmode=c-shared", f"-o={library}", "./cmd/libhmm"]
        subprocess.run(command, cwd=Path(self.root).parents[1], check=True)

        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["force_include"][str(library)] = f"sqlite_hmm/{name}"
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
