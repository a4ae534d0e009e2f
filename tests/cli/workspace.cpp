#include "workspace.h"

#include "sprv/assembly.h"

namespace sprv::test {

Workspace::Workspace() {
  static const std::string kMaterial = [this] {
    compile("material.frag", readFile(sourceRoot() / "tests" / "cli" / "material.frag"));
    return read("material.spv");
  }();
  write("material.spv", kMaterial);
  Diagnostics diagnostics;
  write("material.spvasm", disassemble(readWords(folder_ / "material.spv"), diagnostics).value_or(""));
}

ProcessResult Workspace::run(const std::string& script) const {
  return runProcess({"sh", "-c", "PATH=$0:$PATH\n" + script, sprvOptPath().parent_path().string()}, {}, folder_.path());
}

std::string Workspace::succeed(const std::string& script) const {
  const ProcessResult result = run("set -e\n" + script);
  CAPTURE(script, result.output);
  CHECK_THAT(result.errors, Catch::Matchers::Equals(""));
  REQUIRE(result.status == 0);
  return result.output;
}

std::string Workspace::refuse(const std::string& script) const {
  const ProcessResult result = run(script);
  CAPTURE(script, result.errors);
  CHECK(result.status == 1);
  CHECK(countOf(result.errors, "\n") == 1);
  return result.errors;
}

std::string Workspace::runOnTerminal(const std::string& script) const {
  write("terminal.sh", script);
  return succeed(R"(python3 -c 'import pty; pty.spawn(["sh", "terminal.sh"])')");
}

std::string Workspace::query(const std::string& jsonFile, const std::string& expression) const {
  write("query.py",
        "import json, sys\nreport = json.load(open(sys.argv[1], encoding='utf-8'))\n"
        "names = lambda items: ' '.join(item['name'] for item in items)\nprint(" +
            expression + ", end='')\n");
  return succeed("python3 query.py " + jsonFile);
}

void Workspace::compile(const std::string& name, std::string_view source, const std::string& flags) const {
  write(name, source);
  succeed("glslang -V --quiet " + flags + " " + name + " -o " + std::filesystem::path(name).stem().string() + ".spv");
  std::filesystem::remove(folder_ / name);
}

std::string Workspace::list(const std::string& name) const {
  std::string names;
  for (const std::filesystem::path& path : filesBelow(folder_ / name)) {
    names += (names.empty() ? "" : " ") + path.lexically_relative(folder_ / name).generic_string();
  }
  return names;
}

}  // namespace sprv::test
