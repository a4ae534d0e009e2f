// Seeing what happened.
#include <algorithm>

#include "inspect/diff.h"
#include "workspace.h"

namespace sprv::test {
namespace {

/// Whether `text` holds all of `parts`, in this order.
bool hasInOrder(std::string_view text, std::initializer_list<std::string_view> parts) {
  UNSCOPED_INFO(text);
  size_t at = 0;
  return std::ranges::all_of(parts, [&](std::string_view part) { return (at = text.find(part, at)) != text.npos; });
}

std::string diffOf(std::string_view before, std::string_view after) {
  return cli::unifiedDiff(splitFlags(before), splitFlags(after));
}

}  // namespace

TEST_CASE_METHOD(Workspace, "--why-live follows values to an output") {
  const std::string answer = succeed("sprv-opt -O material.spv --why-live=1:0");
  CHECK(hasInOrder(answer, {"albedo (1:0) is live", "OpVariable", "OpLoad", "OpImageSample", "OpFMul", "OpStore %color",
                            "writes the output color"}));
  CHECK(succeed("sprv-opt -O material.spv --why-live albedo") == answer);
  CHECK_THAT(succeed("sprv-opt -O material.spv --why-live=Scene"), ContainsSubstring("scene (0:0) is live"));
}

TEST_CASE_METHOD(Workspace, "--why-live follows branches, calls and variables") {
  CHECK(hasInOrder(succeed("sprv-opt material.spv --why-live=mask"),
                   {"OpImageSample", "OpReturnValue", "returns to", "OpBranchConditional", "controls", "OpKill",
                    "ends the invocation"}));
  CHECK(hasInOrder(succeed("sprv-opt material.spv --why-live=albedo"),
                   {"OpStore %surface", "writes to", "%surface = OpVariable", "OpStore %color"}));

  compile("out.frag", R"(#version 450
    layout(binding = 0) uniform sampler2D source;
    layout(location = 0) out vec4 color;
    void fetch(out vec4 value) { value = texture(source, vec2(0)); }
    void show(vec4 shown) { color = shown; }
    void main() { vec4 value; fetch(value); show(value); })",
          "-g");
  CHECK(hasInOrder(succeed("sprv-opt out.spv --why-live=source"),
                   {"out.frag:4", "writes to", "is passed as", "out.frag:5"}));
}

TEST_CASE_METHOD(Workspace, "--why-live says so when nothing keeps the resource") {
  CHECK_THAT(succeed("sprv-opt -O material.spv --why-live=1:1"), ContainsSubstring("detail (1:1) was removed"));
  CHECK_THAT(succeed("sprv-opt -O --preserve-bindings material.spv --why-live=1:1"),
             ContainsSubstring("still declared"));
  CHECK_THAT(succeed("sprv-opt --cfg-cleanup material.spv --why-live=1:1"), ContainsSubstring("without any effect"));
  CHECK_THAT(refuse("sprv-opt -O material.spv --why-live=7:7"),
             ContainsSubstring("the module has albedo (1:0), detail (1:1)"));
}

TEST_CASE_METHOD(Workspace, "no kind of inspection changes the module") {
  CHECK(run("sprv-opt -O material.spv -o want.spv && sprv-opt -O material.spv -o - --why-live=mask --print-all "
            "--print-changed --time-report --dump-cfg=graph.dot --report=report.json | cmp - want.spv")
            .status == 0);
}

TEST_CASE_METHOD(Workspace, "--print-changed shows only what a pass changed") {
  const std::string diff = run("sprv-opt --eliminate-dead-functions --cfg-cleanup material.spv --print-changed").errors;
  CHECK(diff.starts_with("--- material.spv before cfg-cleanup\n+++ material.spv after cfg-cleanup\n@@ -"));
  CHECK_THAT(diff, ContainsSubstring("\n-               OpBranchConditional %false"));
  // Ids keep their names, so the code after the branch is not in it.
  CHECK_THAT(diff, !ContainsSubstring("OpLoopMerge"));
}

TEST_CASE_METHOD(Workspace, "--print-all shows the module around each pass") {
  CHECK(hasInOrder(run("sprv-opt --cfg-cleanup --merge-blocks material.spv --print-all").errors,
                   {"; IR before pass cfg-cleanup", "OpBranchConditional %false", "; IR before pass ",
                    "; IR after last pass", "OpFunctionEnd"}));
}

TEST_CASE_METHOD(Workspace, "--time-report sums each pass over the batch") {
  const std::string table = run("sprv-opt --cfg-cleanup material.spv material.spvasm --time-report").errors;
  CHECK(countOf(table, "2        2  cfg-cleanup\n") == 1);
  CHECK_THAT(table, ContainsSubstring("reading") && ContainsSubstring("total"));
}

TEST_CASE_METHOD(Workspace, "--dump-cfg nests constructs and shades blocks") {
  const std::string graph = succeed("sprv-opt material.spv --dump-cfg=-");
  CHECK(hasInOrder(graph, {"digraph", "function %main", "label=\"loop\"", "label=\"if\"", "OpSMod", "}\n", "OpIAdd",
                           "}\n", "OpStore %color"}));
  CHECK(countOf(graph, "{\n") == countOf(graph, "}\n"));
  CHECK(countOf(graph, "fillcolor") == countOf(read("material.spvasm"), "OpLabel"));
  CHECK(countOf(graph, "dir=back") == 1);
  CHECK(countOf(graph, "fillcolor=6") > 0);
  CHECK(countOf(graph, "fillcolor=6") < countOf(graph, "fillcolor"));
  CHECK_THAT(refuse("sprv-opt material.spv material.spvasm --dump-cfg=-"), ContainsSubstring("takes one module"));
}

TEST_CASE("a diff has two lines of context, and joins hunks that touch") {
  CHECK(diffOf("a b c", "a b c").empty());
  CHECK(diffOf("a b c d e f g h i j", "a X c d e f g h i j Y") ==
        "@@ -1,4 +1,4 @@\n a\n-b\n+X\n c\n d\n@@ -9,2 +9,3 @@\n i\n j\n+Y\n");
  CHECK(diffOf("a b c d", "b c d a") == "@@ -1,4 +1,4 @@\n-a\n b\n c\n d\n+a\n");
  CHECK(diffOf("x x x", "x x") == "@@ -1,3 +1,2 @@\n x\n x\n-x\n");
}

}  // namespace sprv::test
