#include "batch/batch.h"

#include <algorithm>
#include <thread>

#include "batch/in_order.h"
#include "batch/progress.h"
#include "batch/worker.h"
#include "inspect/printable.h"
#include "io/system.h"
#include "report/report.h"
#include "support/error.h"

namespace sprv::cli {
namespace {

void checkTerminals(const Command& command) {
  if (command.output == kStandardStream && !command.writesAssembly && isTerminal(stdout)) {
    fail("the standard output is a terminal, which cannot show a binary; add -S, or use '-o FILE'");
  }
  if (!command.inputs.empty() && command.inputs[0] == kStandardStream && isTerminal(stdin)) {
    print(stderr, "sprv-opt: note: reading a module from the terminal\n");
  }
}

size_t threadCount(const Command& command, size_t jobs) {
  // What passes print goes out as it happens, and must not interleave.
  if (jobs < 2 || command.printAll || command.printChanged) return 1;
  return std::min<size_t>(jobs, command.threads != 0 ? command.threads : std::thread::hardware_concurrency());
}

class Batch {
 public:
  explicit Batch(const Command& command) : command_(command), jobs_(command) {
    const bool isStandardOutputTaken = command.output == kStandardStream || command.reportFile == kStandardStream ||
                                       command.graphFile == kStandardStream;
    answerStream_ = isStandardOutputTaken ? stderr : stdout;
    if (!command.reportFile.empty()) report_.emplace(command);
    if (jobs_.isBatch() && !command.printAll && !command.printChanged && isTerminal(stderr))
      progress_.emplace(jobs_.size());
  }

  bool run() {
    bool isComplete = true;
    for (const Diagnostic& diagnostic : jobs_.diagnostics()) {
      print(stderr, messageOf(diagnostic, "sprv-opt"));
      isComplete &= diagnostic.severity != Severity::Error;
    }
    runInOrder(
        jobs_.size(), threadCount(command_, jobs_.size()), [this] { return makeProducer(); },
        [this](const Outcome& outcome) { consume(outcome); });
    if (progress_) progress_->summarize(totals_);
    if (command_.timeReport) print(stderr, totals_.times.table());
    if (report_) report_->finish(totals_);
    return isComplete && totals_.failed == 0;
  }

 private:
  Producer makeProducer() const {
    return [worker = Worker(command_, jobs_, report_ || progress_)](size_t first, size_t count) mutable {
      return worker.process(first, count);
    };
  }

  void consume(const Outcome& outcome) {
    totals_.add(outcome);
    if (progress_ && (!outcome.messages.empty() || !outcome.answers.empty())) progress_->hide();
    print(stderr, outcome.messages);
    print(answerStream_, outcome.answers);
    if (report_) report_->add(outcome.reportEntry);
    if (progress_) progress_->update(totals_);
  }

  const Command& command_;
  const JobList jobs_;
  std::FILE* answerStream_;
  std::optional<Report> report_;
  std::optional<Progress> progress_;
  Totals totals_;
};

}  // namespace

bool optimizeFiles(const Command& command) {
  checkTerminals(command);
  return Batch(command).run();
}

}  // namespace sprv::cli
