#!/usr/bin/env python3
"""Turns the SPIR-V grammar JSON into the public enumerations and the library's constant tables.

usage: generate_grammar.py GRAMMAR_FOLDER ENUMS_HEADER TABLES_FILE
"""

import json
import sys
from pathlib import Path
from typing import Any

from recent_names import RECENT_NAMES

Json = dict[str, Any]

# GLSL.std.450 instructions get opcodes of their own, in a range that SPIR-V leaves unused.
GLSL_BASE = 1024

# Import name and grammar files, newest first. A name that ends in a dot stands for every version.
EXTENDED_SETS = [
    ("GLSL.std.450", ["glsl.std.450"]),
    ("OpenCL.std", ["opencl.std.100"]),
    ("DebugInfo", ["debuginfo"]),
    ("OpenCL.DebugInfo.100", ["opencl.debuginfo.100"]),
    ("NonSemantic.Shader.DebugInfo.", ["nonsemantic.shader.debuginfo", "nonsemantic.shader.debuginfo.100"]),
    ("NonSemantic.DebugPrintf", ["nonsemantic.debugprintf"]),
    ("NonSemantic.DebugBreak", ["nonsemantic.debugbreak"]),
    ("NonSemantic.ClspvReflection.", ["nonsemantic.clspvreflection"]),
    ("NonSemantic.VkspReflection.", ["nonsemantic.vkspreflection"]),
    ("SPV_AMD_gcn_shader", ["spv-amd-gcn-shader"]),
    ("SPV_AMD_shader_ballot", ["spv-amd-shader-ballot"]),
    ("SPV_AMD_shader_explicit_vertex_parameter", ["spv-amd-shader-explicit-vertex-parameter"]),
    ("SPV_AMD_shader_trinary_minmax", ["spv-amd-shader-trinary-minmax"]),
    ("TOSA.001000.1", ["tosa.001000.1"]),
    ("Arm.MotionEngine.100", ["arm.motion-engine.100"]),
]

PUBLIC_KINDS = [
    "AddressingModel", "BuiltIn", "Capability", "Decoration", "Dim", "ExecutionMode", "ExecutionModel",
    "FPFastMathMode", "FunctionControl", "GroupOperation", "ImageFormat", "ImageOperands", "LinkageType",
    "LoopControl", "MemoryAccess", "MemoryModel", "MemorySemantics", "Scope", "SelectionControl", "StorageClass",
]  # fmt: skip

CATEGORIES = {
    "LiteralInteger": "Integer",
    "LiteralFloat": "Float",
    "LiteralString": "String",
    "LiteralContextDependentNumber": "Number",
    "LiteralExtInstInteger": "ExtendedOpcode",
    "LiteralSpecConstantOpInteger": "Opcode",
    "PairLiteralIntegerIdRef": "NumberIdPair",
    "PairIdRefLiteralInteger": "IdIntegerPair",
    "PairIdRefIdRef": "IdIdPair",
}
QUANTIFIERS = {"": "One", "?": "Optional", "*": "Many"}


def number(value: int | str) -> int:
    return int(value, 0) if isinstance(value, str) else value


def spellings(entry: Json, key: str) -> list[str]:
    return [entry[key], *entry.get("aliases", [])]


def category(kind: Json) -> str:
    return CATEGORIES.get(kind["kind"]) or str(kind["category"])


class Tables:
    """Flat arrays that refer to each other by position, so that loading them needs no relocation."""

    def __init__(self, core: Json) -> None:
        self.texts: dict[str, int] = {}
        self.text_size = 0
        self.rows: dict[str, list[str]] = {}
        self.kinds: list[Json] = list(core["operand_kinds"])
        self.scope = {kind["kind"]: at for at, kind in enumerate(self.kinds)}
        self.capabilities = {
            name: number(entry["value"])
            for entry in self.kinds[self.scope["Capability"]]["enumerants"]
            for name in spellings(entry, "enumerant")
        }

    def text(self, value: str) -> str:
        if value not in self.texts:
            self.texts[value] = self.text_size
            self.text_size += len(value)
        return f"{{{self.texts[value]}, {len(value)}}}"

    def append(self, table: str, rows: list[str]) -> str:
        existing = self.rows.setdefault(table, [])
        existing += rows
        return f"{{{len(existing) - len(rows)}, {len(rows)}}}"

    def operands(self, operands: list[Json]) -> str:
        rows = [f"{{{self.scope[o['kind']]}, Quantifier::{QUANTIFIERS[o.get('quantifier', '')]}}}" for o in operands]
        return self.append("Operand kOperands", rows)

    def requirements(self, entry: Json) -> str:
        capabilities = [f"Capability{{{self.capabilities[name]}}}" for name in entry.get("capabilities", [])]
        extensions = [self.text(name) for name in entry.get("extensions", [])]
        major, _, minor = entry.get("version", "1.0").partition(".")
        version = int(major) << 16 | int(minor) << 8 if minor else 0xFFFFFFFF
        return (
            f"{{{self.append('Capability kCapabilities', capabilities)}, "
            f"{self.append('Text kExtensions', extensions)}, {version}u}}"
        )

    def names(self, entries: list[Json], key: str, value: str) -> str:
        pairs = sorted({(name, number(entry[value])) for entry in entries for name in spellings(entry, key)})
        return self.append("Name kNames", [f"{{{self.text(name)}, {code}u}}" for name, code in pairs])

    def add_kinds(self, kinds: list[Json]) -> None:
        for kind in kinds:
            entries = kind.get("enumerants", [])
            rows = [
                f"{{{self.text(e['enumerant'])}, {number(e['value'])}u, "
                f"{self.operands(e.get('parameters', []))}, {self.requirements(e)}}}"
                for e in distinct(entries, "value")
            ]
            row = (
                f"{{{self.text(kind['kind'])}, Category::{category(kind)}, "
                f"{self.append('Enumerant kEnumerants', rows)}, {self.names(entries, 'enumerant', 'value')}}}"
            )
            self.append("Kind kKinds", [row])

    def instruction(self, entry: Json) -> str:
        operands = entry.get("operands", [])
        has_type, has_result = (any(o["kind"] == kind for o in operands) for kind in ("IdResultType", "IdResult"))
        operands = [o for o in operands if o["kind"] not in ("IdResultType", "IdResult")]
        shape = [category(self.kinds[self.scope[o["kind"]]]) + o.get("quantifier", "") for o in operands]
        leading = next((at for at, item in enumerate(shape) if item != "Id"), len(shape))
        tail = {(): "None", ("Id*",): "Ids", ("Integer*",): "Integers"}.get(tuple(shape[leading:]), "Mixed")
        is_type = entry["opname"].startswith("OpType")
        return (
            f"{{{self.text(entry['opname'])}, {entry['opcode']}, {int(has_type)}, {int(has_result)}, {int(is_type)}, "
            f"{leading}, Tail::{tail}, {self.operands(operands)}, {self.requirements(entry)}}}"
        )

    def add_set(self, name: str, grammar: Json) -> None:
        entries = grammar["instructions"]
        rows = [self.instruction(entry) for entry in distinct(entries, "opcode")]
        row = (
            f"{{{self.text(name)}, {self.append('Instruction kInstructions', rows)}, "
            f"{self.names(entries, 'opname', 'opcode')}}}"
        )
        self.append("InstructionSet kSets", [row])

    def add_extended_set(self, name: str, grammar: Json) -> None:
        core_scope, own = self.scope, grammar.get("operand_kinds", [])
        self.scope = core_scope | {kind["kind"]: len(self.kinds) + at for at, kind in enumerate(own)}
        self.kinds += own
        self.add_kinds(own)
        self.add_set(name, grammar)
        self.scope = core_scope

    def source(self, core: Json) -> str:
        positions = {entry["opcode"]: at + 1 for at, entry in enumerate(distinct(core["instructions"], "opcode"))}
        self.append("uint16_t kCorePositions", [str(positions.get(code, 0)) for code in range(max(positions) + 1)])
        # Characters one by one: some compilers limit the length of a string literal.
        self.append("char kText", [",".join(str(ord(c)) for c in text) for text in self.texts if text])
        lines = [f"constexpr uint16_t k{name}Kind = {self.scope[kind]};" for name, kind in SIMPLE_KINDS.items()]
        for table, rows in self.rows.items():
            lines += [f"constexpr {table}[] = {{", *(f"  {row}," for row in rows), "};"]
        return "\n".join(lines) + "\n"


SIMPLE_KINDS = {
    "Id": "IdRef",
    "Integer": "LiteralInteger",
    "Number": "LiteralContextDependentNumber",
    "Capability": "Capability",
    "Decoration": "Decoration",
}


def distinct(entries: list[Json], key: str) -> list[Json]:
    """Sorted by value. Old grammars list each alias as an entry of its own."""
    first = {number(entry[key]): entry for entry in reversed(entries)}
    return [first[value] for value in sorted(first)]


def enumeration(name: str, base: str, values: dict[str, int]) -> str:
    for recent, value in RECENT_NAMES.get(name, {}).items():
        if values.setdefault(recent, value) != value:
            sys.exit(f"recent_names.py disagrees with the grammar about {name}::{recent}")
    rows = "".join(f"  {name + key if key[0].isdigit() else key} = {value}u,\n" for key, value in values.items())
    return f"enum class {name} : {base} {{\n{rows}}};\n"


def enumerations(core: Json, glsl: Json) -> str:
    ops = {name[2:]: entry["opcode"] for entry in core["instructions"] for name in spellings(entry, "opname")}
    if any(GLSL_BASE <= code < GLSL_BASE + 256 for code in ops.values()):
        sys.exit("the grammar now uses the opcodes that stand for GLSL.std.450")
    ops |= {"Glsl" + entry["opname"]: GLSL_BASE + entry["opcode"] for entry in glsl["instructions"]}
    parts = [
        "// Generated from the SPIR-V grammar.\n#pragma once\n\n#include <cstdint>\n\nnamespace sprv {\n",
        "/// Op::GlslSin and its kin are the instructions of GLSL.std.450, at this distance from their numbers.",
        f"inline constexpr uint16_t kGlslOpBase = {GLSL_BASE};\n",
        enumeration("Op", "uint16_t", ops),
    ]
    for kind in core["operand_kinds"]:
        if kind["kind"] in PUBLIC_KINDS:
            values = {name: number(e["value"]) for e in kind["enumerants"] for name in spellings(e, "enumerant")}
            parts.append(enumeration(kind["kind"], "uint32_t", values))
    return "\n".join([*parts, "}  // namespace sprv\n"])


def main() -> None:
    folder, header, output = map(Path, sys.argv[1:])

    def load(name: str) -> Json:
        return dict(json.loads((folder / f"{name}.grammar.json").read_text(encoding="utf-8")))

    core = load("spirv.core")
    tables = Tables(core)
    tables.add_kinds(core["operand_kinds"])
    tables.add_set("", core)
    for name, files in EXTENDED_SETS:
        present = [file for file in files if (folder / f"extinst.{file}.grammar.json").exists()]
        if present:
            tables.add_extended_set(name, load(f"extinst.{present[0]}"))
    header.write_text(enumerations(core, load("extinst.glsl.std.450")), encoding="utf-8")
    output.write_text(tables.source(core), encoding="utf-8")


if __name__ == "__main__":
    main()
