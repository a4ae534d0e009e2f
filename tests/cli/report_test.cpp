#include "report/sha256.h"
#include "workspace.h"

namespace sprv::test {
namespace {

/// A Python expression for the names in the three lists of the first entry point.
std::string fatesOf(const std::string& role, int entryPoint = 0) {
  return "' | '.join(names(report['modules'][0]['entryPoints'][" + std::to_string(entryPoint) + "]['" + role +
         "'][fate]) for fate in ('live', 'unused', 'removed'))";
}

}  // namespace

TEST_CASE_METHOD(Workspace, "the report gives a module's figures") {
  succeed("sprv-opt -O material.spv -o out.spv --report=report.json");
  const auto field = [this](const std::string& path) { return query("report.json", "report['modules'][0]" + path); };
  CHECK(query("report.json", "report['version'], report['flags']") == "1 ['-O']");
  CHECK(field("['input']") + " " + field("['output']") + " " + field("['status']") == "material.spv out.spv optimized");
  CHECK(field("['before']['bytes']") == std::to_string(read("material.spv").size()));
  CHECK(field("['after']['bytes']") == std::to_string(read("out.spv").size()));
  CHECK(field("['after']['instructions']") == std::to_string(countOf(succeed("spirv-dis --no-header out.spv"), "\n")));
  CHECK(field("['after']['peakPressure']['varying'] >= 8") == "True");
  CHECK(field("['rounds'] > 0") == "True");
  CHECK(succeed("sha256sum out.spv").starts_with(field("['hash']") + " "));
}

TEST_CASE_METHOD(Workspace, "the report says what is live and what was removed") {
  succeed("sprv-opt -O material.spv --report=report.json");
  CHECK(query("report.json", fatesOf("resources")) == "scene albedo mask |  | detail");
  CHECK(query("report.json", fatesOf("inputs")) == "uv |  | detailUv");
  CHECK(query("report.json", fatesOf("outputs")) == "color |  | ");
  CHECK(query("report.json", "report['modules'][0]['entryPoints'][0]['resources']['removed'][0]") ==
        "{'set': 1, 'binding': 1, 'kind': 'combined-image-sampler', 'name': 'detail'}");

  succeed("sprv-opt -O --preserve-bindings material.spv --report=report.json");
  CHECK(query("report.json", fatesOf("resources")) == "scene albedo mask | detail | ");
  succeed("sprv-opt -O --strip-debug material.spv --report=- > report.json");
  CHECK(query("report.json", fatesOf("resources")) == "scene albedo mask |  | detail");
}

TEST_CASE_METHOD(Workspace, "the report tells the kinds of resources apart") {
  compile("kinds.frag", R"(#version 450
    layout(binding = 0) uniform Constants { float a; };
    layout(binding = 1) buffer Data { float b; } data[2];
    layout(binding = 2) uniform sampler plain;
    layout(binding = 3) uniform texture2D image[4];
    layout(binding = 4, r32f) uniform image2D target;
    layout(binding = 5) uniform samplerBuffer texels;
    layout(binding = 6, r32f) uniform imageBuffer storedTexels;
    layout(binding = 7, input_attachment_index = 0) uniform subpassInput previous;
    layout(push_constant) uniform Push { float c; };
    void main() { gl_FragDepth = a; })");
  succeed("sprv-opt -O kinds.spv --report=report.json");
  const std::string entryPoint = "report['modules'][0]['entryPoints'][0]";
  CHECK(query("report.json", "*(r['kind'] for r in " + entryPoint + "['resources']['removed'])") ==
        "push-constant storage-buffer sampler sampled-image storage-image uniform-texel-buffer storage-texel-buffer "
        "input-attachment");
  CHECK(query("report.json", "*" + entryPoint + "['resources']['live'][0].values()") ==
        "0 0 uniform-buffer Constants Constants");
  CHECK(query("report.json", entryPoint + "['outputs']['live'][0]['builtIn']") == "FragDepth");
}

TEST_CASE_METHOD(Workspace, "each entry point has its own resources, also on one binding") {
  write("two.spvasm", R"(; Version: 1.3
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %first "first"
    OpEntryPoint GLCompute %second "second"
    OpExecutionMode %first LocalSize 1 1 1
    OpExecutionMode %second LocalSize 1 1 1
    OpName %a "a" OpName %b "b"
    OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
    OpDecorate %a DescriptorSet 0 OpDecorate %a Binding 0
    OpDecorate %b DescriptorSet 0 OpDecorate %b Binding 0
    %void = OpTypeVoid %function = OpTypeFunction %void %uint = OpTypeInt 32 0 %block = OpTypeStruct %uint
    %pointer = OpTypePointer StorageBuffer %block %zero = OpConstantNull %block
    %a = OpVariable %pointer StorageBuffer %b = OpVariable %pointer StorageBuffer
    %first = OpFunction %void None %function %1 = OpLabel OpStore %a %zero OpReturn OpFunctionEnd
    %second = OpFunction %void None %function %2 = OpLabel %3 = OpLoad %block %a OpStore %b %zero OpReturn OpFunctionEnd)");
  succeed("sprv-opt -O two.spvasm --report=report.json");
  CHECK(query("report.json", fatesOf("resources", 0)) == "a |  | ");
  CHECK(query("report.json", fatesOf("resources", 1)) == "b |  | a");
}

TEST_CASE_METHOD(Workspace, "failed modules are in the report, and duplicates share a hash") {
  write("bad.spvasm", "OpNop\n OpNope");
  refuse("sprv-opt -O material.spv bad.spvasm material.spvasm --report=report.json");
  CHECK(query("report.json", "*(module['status'] for module in report['modules'])") == "optimized failed optimized");
  CHECK(query("report.json", "report['modules'][1]['diagnostics']") ==
        R"([{'severity': 'error', 'message': "unknown opcode 'OpNope'", 'line': 2, 'column': 2}])");
  CHECK(query("report.json", "report['modules'][0]['hash'] == report['modules'][2]['hash']") == "True");
  CHECK(query("report.json", "report['summary']['modules'], report['summary']['failed']") == "3 1");
}

TEST_CASE_METHOD(Workspace, "names stay text, whatever they hold") {
  std::string text = read("material.spvasm");
  text.replace(text.find("\"albedo\""), 8, "\"\\\"}],\\\\ </script>\n\x1B[2J \xC3\xA9 \xFF\xED\xA0\x80 &lt;\"");
  write("odd.spvasm", text);
  const std::string answer = succeed("sprv-opt -O odd.spvasm --report=report.json --why-live=1:0 --dump-cfg=graph.dot");
  CHECK(query("report.json", "ascii(report['modules'][0]['entryPoints'][0]['resources']['live'][1]['name'])") ==
        R"('"}],\\ </script>\n\x1b[2J \xe9 \ufffd\ufffd\ufffd\ufffd &lt;')");
  CHECK_THAT(read("report.json"), !ContainsSubstring("</script>"));
  CHECK_THAT(answer, ContainsSubstring("\\x0a\\x1b[2J") && !ContainsSubstring("\x1B"));
}

TEST_CASE("SHA-256 agrees with the examples of its standard") {
  CHECK(cli::sha256("") == "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  CHECK(cli::sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  CHECK(cli::sha256("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq") ==
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
}

}  // namespace sprv::test
