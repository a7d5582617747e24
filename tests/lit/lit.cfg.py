"""End-to-end tests: each file's RUN lines are bash commands. Folders named Inputs hold no tests.

No test may pass because something is missing. Inputs/bin has `lacks`, and a `diff` and `cmp` that refuse empty files;
tools/lint refuses the ways of writing a command that lose its failure.
"""
import os
import subprocess

import lit.formats
import lit.TestingConfig

build: str = lit_config.params["build"]
llvm: str = lit_config.params["llvm"]
here: str = os.path.dirname(__file__)
root: str = os.path.dirname(os.path.dirname(here))
goroot: str = os.path.realpath(f"{build}/share/vole/go")

config.name = "vole"
# A test finds nothing left by its last run, and fails at a pattern that matches no file.
config.test_format = lit.formats.ShTest(
    execute_external=True, preamble_commands=["rm -rf %t %t.*", "shopt -s failglob"]
)
config.suffixes = [".test", ".go", ".c", ".cpp"]
config.excludes = ["Inputs"]
config.test_source_root = here
config.test_exec_root = f"{build}/tests/lit"

config.environment["PATH"] = os.pathsep.join([f"{here}/Inputs/bin", f"{build}/bin", f"{llvm}/bin", os.environ["PATH"]])
config.environment["VOLE_VERIFY"] = "1"  # The compiler checks its IR after every step.
config.environment.update(
    {name: os.environ[name] for name in ("HOME", "XDG_CACHE_HOME", "VOLE_CACHE", "VOLE_GOROOT") if name in os.environ}
)

# Containers often forbid this.
if subprocess.run(["unshare", "--map-root-user", "--mount", "true"], capture_output=True).returncode == 0:
    config.available_features.add("own-mounts")

config.substitutions += [
    # `%each_target { COMMAND -target=$target; }` runs on all five QEMU targets, and stops at a failure.
    (r"%each_target \{(.*)\}", lit.TestingConfig.SubstituteCaptures(
        r"for target in %qemu_targets; do echo $target >&2; {\1} || exit 1; done")),
    ("%qemu_targets", "cortex-m0-qemu cortex-m-qemu cortex-m4-qemu riscv-qemu riscv-fpu-qemu"),
    # `%exit_with 2 COMMAND` succeeds if the command ends with that status.
    ("%exit_with", """bash -c '"$@"; test $? = $0'"""),
    ("%run", "timeout 120 vole run"),
    ("%rp2040js", f"timeout 120 node {root}/tools/rp2040js/run.mjs"),
    ("%goroot", goroot),
    ("%root", root),
    ("%build", build),
]
