"""Checks that includes point one way, as docs/architecture.md describes.

usage: layering.py SOURCE_ROOT
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What each layer may include besides itself and what those may include.
BELOW: dict[str, list[str]] = {
    "support": [],
    "spirv": ["support"],
    "ir": ["spirv"],
    "analysis": ["ir"],
    "binary": ["analysis"],
    "text": ["binary"],
    # For the settings of a run.
    "transform": ["driver"],
    "driver": ["analysis"],
    # To name the pass that went wrong, the interpreter reads modules and reruns the pipeline.
    "exec": ["binary", "driver"],
    "passes": ["transform"],
    "registry": ["passes", "text", "exec"],
    "bin": ["registry"],
}

# The public headers that are not analyses.
PUBLIC_HEADERS: dict[str, list[str]] = {
    "support": ["diagnostic", "span", "version"],
    "spirv": ["spirv"],
    "ir": ["block", "builder", "decorations", "effects", "function", "inst", "ir", "module", "type"],
    "binary": ["binary"],
    "text": ["assembly", "input"],
    "driver": ["pass"],
    "exec": ["execute"],
    "passes": ["loop_fission"],
    "registry": ["optimize", "optimizer", "sprv", "uber_shader"],
}


def layer_of(path: Path) -> str:
    top, folder = path.parts[0], path.parts[1]
    if top == "include":
        return next((layer for layer, names in PUBLIC_HEADERS.items() if path.stem in names), "analysis")
    if top == "passes":
        return "registry" if folder in ("registry", "api", "optimize.cpp") else "passes"
    return folder if top == "lib" else top


def reachable(layer: str) -> set[str]:
    return {layer}.union(*(reachable(lower) for lower in BELOW[layer]))


def includes_of(root: Path, path: Path) -> Iterator[Path]:
    for name in re.findall(r'^#include "(.+)"', (root / path).read_text(encoding="utf-8"), re.MULTILINE):
        folders = [path.parent, Path("include"), Path("lib"), Path("passes"), Path("bin")]
        found = next((folder / name for folder in folders if (root / folder / name).exists()), None)
        yield found or Path("include/sprv", "spirv.h" if "grammar" in name else Path(name).name)


def fault_in(source: Path, header: Path) -> str | None:
    user, used = layer_of(source), layer_of(header)
    if source.parts[0] == "include" and header.parts[0] != "include":
        return "a public header may include only public headers"
    if used not in reachable(user):
        return f"{user} may not include {used}"
    # A header directly in passes/ only declares them.
    if user == "passes" == header.parts[0] and header.parent not in (source.parent, Path("passes")):
        return "passes share code through lib, not with each other"
    return None


def main() -> int:
    root = Path(sys.argv[1])
    sources = [
        path.relative_to(root)
        for top in ("include", "lib", "passes", "bin")
        for path in sorted((root / top).rglob("*"))
        if path.suffix in (".h", ".cpp")
    ]
    faults = [
        f"{source} includes {header}: {fault}"
        for source in sources
        for header in includes_of(root, source)
        if (fault := fault_in(source, header))
    ]
    print(*faults, f"{len(sources)} files, {len(faults)} faults", sep="\n")
    return 1 if faults or not sources else 0


if __name__ == "__main__":
    sys.exit(main())
