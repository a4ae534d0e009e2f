#include "text/foreign_files.h"

#include <algorithm>
#include <array>

namespace sprv::text {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  std::array<std::string_view, 8> marks;
  std::string_view message;
};

/// Known by how they begin.
constexpr ForeignFormat kContainers[] = {
    {{"DXBC", "DXIL"}, "this is a DXIL or DXBC shader for Direct3D, not SPIR-V; compile its source with 'dxc -spirv'"},
    {{"BC\xC0\xDE"}, "this is LLVM bitcode or bare DXIL, not SPIR-V; use 'llvm-spirv', or 'dxc -spirv' on the source"},
    {{"MTLB"}, "this is a Metal library, not SPIR-V; pass the module that it was translated from"},
    {{"LOMS", "SMOL"}, "this is SMOL-V, a compressed form of SPIR-V; decode it first"},
    {{"\x1F\x8B", "PK\x03\x04", "\x28\xB5\x2F\xFD", "\xFD\x37zXZ"}, "this is a compressed file; unpack it first"},
    {{"version https://git-lfs"}, "this is a Git LFS pointer, not the file that it stands for; run 'git lfs pull'"},
    {{"\x03\x02#\x07"},
     "this is a SPIR-V binary that was saved as text, as '>' does in PowerShell, which damaged it; write it again with "
     "the compiler's own output option"},
};

/// Known by what they contain.
constexpr ForeignFormat kLanguages[] = {
    {{"// Module Version"}, "this is the listing of 'glslang -H', which is no assembly; pass the .spv file instead"},
    {{"target datalayout", "target triple"},
     "this is DXIL or LLVM assembly, not SPIR-V; compile the source with 'dxc -spirv'"},
    {{"#version"}, "this is GLSL source, not SPIR-V; compile it first, for example with 'glslang -V' or 'glslc'"},
    {{"@vertex", "@fragment", "@compute"}, "this is WGSL source, not SPIR-V; compile it first, with naga or tint"},
    {{"<metal_stdlib>"}, "this is Metal source, not SPIR-V; pass the module that it was translated from"},
    {{"SV_", "cbuffer", "numthreads", "float4", "float3", "register(", "Texture2D", "StructuredBuffer"},
     "this is HLSL or Slang source, not SPIR-V; compile it first, with 'dxc -spirv' or 'slangc -target spirv'"},
    {{"void main", "gl_", "vec4", "vec3", "layout("},
     "this is GLSL source, not SPIR-V; compile it first, for example with 'glslang -V' or 'glslc'"},
};

}  // namespace

std::string_view describeForeignFile(std::string_view contents) {
  if (contents.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    return "the file is empty; check that the step that should have written it succeeded";
  }
  const auto begins = [&](std::string_view mark) { return !mark.empty() && contents.starts_with(mark); };
  const auto contains = [&](std::string_view mark) { return !mark.empty() && contents.find(mark) != contents.npos; };
  for (const ForeignFormat& format : kContainers) {
    if (std::ranges::any_of(format.marks, begins)) return format.message;
  }
  if (contains("\0"sv)) {
    return "this is not SPIR-V: it does not begin with the magic number 0x07230203; pass a compiled .spv file";
  }
  for (const ForeignFormat& format : kLanguages) {
    if (std::ranges::any_of(format.marks, contains)) return format.message;
  }
  return "this text is neither SPIR-V assembly nor a list of words that begins with 0x07230203; pass a compiled .spv "
         "file";
}

}  // namespace sprv::text
