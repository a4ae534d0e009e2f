#include "support/isolate.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

namespace sprv::test {
namespace {

/// No exception may take the child back into its parent's code.
[[noreturn]] void finishChild(const std::function<std::string()>& work, unsigned seconds, FILE* output) noexcept {
  alarm(seconds);
  std::fputs(work().c_str(), output);
  _exit(std::fflush(output));
}

}  // namespace

Isolated isolate(const std::function<std::string()>& work, unsigned seconds) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
  std::fflush(stdout);
  const pid_t child = file ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) finishChild(work, seconds, file.get());
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status)) {
    return {WTERMSIG(status) == SIGALRM ? "hang: out of time" : std::string("crash: ") + strsignal(WTERMSIG(status)),
            {}};
  }
  if (WEXITSTATUS(status) != 0) return {"crash: exit status " + std::to_string(WEXITSTATUS(status)), {}};
  Isolated result;
  std::rewind(file.get());
  for (int letter = 0; (letter = std::fgetc(file.get())) != EOF;) result.output += static_cast<char>(letter);
  return result;
}

}  // namespace sprv::test
