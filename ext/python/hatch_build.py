"""Puts the library into the wheel: one that is already built for a platform, or else one compiled for this machine."""

import os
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
        self.folder = tempfile.TemporaryDirectory()
        if "HMM_WHEEL_LIBRARY" in os.environ:
            library, platform = Path(os.environ["HMM_WHEEL_LIBRARY"]), os.environ["HMM_WHEEL_PLATFORM"]
            notices = Path(os.environ["HMM_WHEEL_NOTICES"])
        else:
            library, platform = self.compile(), sysconfig.get_platform().replace("-", "_").replace(".", "_")
            notices = self.write_notices(library)
        build_data["force_include"][str(library)] = f"sqlite_hmm/{library.name}"
        build_data["force_include"][str(notices)] = "sqlite_hmm/THIRD_PARTY_NOTICES.txt"
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def compile(self) -> Path:
        if shutil.which("go") is None:
            raise SystemExit("building sqlite-hmm needs Go and a C compiler; install them, or install a built wheel")
        library = Path(self.folder.name, "hmm" + {"darwin": ".dylib", "win32": ".dll"}.get(sys.platform, ".so"))
        command = ["go", "build", "-trimpath", "-ldflags=-s -w", "-buildmode=c-shared", f"-o={library}", "./cmd/libhmm"]
        subprocess.run(command, cwd=Path(self.root).parents[1], check=True)
        return library

    def write_notices(self, library: Path) -> Path:
        notices = Path(self.folder.name, "notices.txt")
        command = ["go", "run", "./cmd/package/notices", str(library)]
        notices.write_bytes(subprocess.check_output(command, cwd=Path(self.root).parents[1]))
        return notices

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
