#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "bench/measure.h"

namespace sprv::bench {

double processSeconds(const std::vector<std::string>& command) {
  std::vector<std::string> words = command;
  std::vector<char*> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(), [](std::string& word) { return word.data(); });
  std::vector<double> seconds(51);
  for (double& time : seconds) {
    const auto start = std::chrono::steady_clock::now();
    pid_t child = 0;
    int status = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ);
    if (status == 0) waitpid(child, &status, 0);
    if (status != 0) throw std::runtime_error(command[0] + " failed");
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

}  // namespace sprv::bench
