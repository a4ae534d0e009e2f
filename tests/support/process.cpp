#include "support/process.h"

#include <sys/wait.h>

#include <cstdlib>

#include "support/files.h"

namespace sprv::test {
namespace {

std::string quote(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

ProcessResult runProcess(const std::vector<std::string>& command, std::string_view input,
                         const std::filesystem::path& folder) {
  const TempFolder streams;
  writeFile(streams / "in", input);
  std::string line = "exec <" + quote(streams / "in") + " >" + quote(streams / "out") + " 2>" + quote(streams / "err");
  if (!folder.empty()) line += " && cd " + quote(folder);
  line += " && exec";
  for (const std::string& word : command) line += " " + quote(word);
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), readFile(streams / "out"),
          readFile(streams / "err")};
}

}  // namespace sprv::test
