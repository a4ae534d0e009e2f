#include "inspect/pass_watcher.h"

#include "inspect/diff.h"
#include "io/files.h"
#include "support/error.h"

namespace sprv::cli {

void PassWatcher::beforePass(const Pass& pass, const Module& module) {
  outsidePasses_.time += Clock::now() - resumed_;
  if (prints() && lines_.empty()) lines_ = snapshots_.take(module);
  if (command_.printAll) printModule("before pass " + pass.name);
  resumed_ = Clock::now();
}

void PassWatcher::afterPass(const Pass& pass, const Module& module, bool changed) {
  const Clock::duration time = Clock::now() - resumed_;
  times_.add({pass.name, time, 1, changed ? 1U : 0U});
  if (prints() && changed) {
    std::vector<std::string> lines = snapshots_.take(module);
    if (const std::string diff = command_.printChanged ? unifiedDiff(lines_, lines) : ""; !diff.empty()) {
      print(stderr, fmt::format("--- {0} before {1}\n+++ {0} after {1}\n{2}", moduleName_, pass.name, diff));
    }
    lines_ = std::move(lines);
  }
  resumed_ = Clock::now();
}

PassTimes PassWatcher::finish() {
  outsidePasses_.time += Clock::now() - resumed_;
  times_.add(outsidePasses_);
  if (command_.printAll && !lines_.empty()) printModule("after last pass");
  return times_;
}

void PassWatcher::printModule(std::string_view when) const {
  std::string text = fmt::format("; IR {} ({})\n", when, moduleName_);
  for (const std::string& line : lines_) text += line + '\n';
  print(stderr, text + '\n');
}

}  // namespace sprv::cli
