#include "batch/worker.h"

#include "inspect/graph.h"
#include "inspect/pass_watcher.h"
#include "inspect/printable.h"
#include "inspect/why_live.h"
#include "report/report.h"
#include "support/error.h"

namespace sprv::cli {

std::optional<Input> loadInput(FileReader& reader, const std::string& path, const Options& options,
                               Diagnostics& diagnostics) {
  std::string_view bytes;
  if (!guarded(diagnostics, [&] { bytes = reader.read(path); })) return std::nullopt;
  return parseInput(bytes, diagnostics,
                    options.maxVersion != 0 ? AssembleOptions{options.maxVersion} : AssembleOptions{});
}

std::vector<Outcome> Worker::process(size_t first, size_t count) {
  // The kernel's file code and the optimizer evict each other from the caches, so small modules go in groups.
  constexpr size_t kGroupWords = size_t{8} << 10;
  const size_t groupWords = watchesPasses() ? 0 : kGroupWords;
  std::vector<Outcome> outcomes;
  outcomes.reserve(count);
  std::vector<Task> group;
  group.reserve(count);
  while (outcomes.size() < count) {
    group.clear();
    for (size_t words = 0; words <= groupWords && outcomes.size() + group.size() < count;) {
      Task& task = group.emplace_back(Task{jobs_[first + outcomes.size() + group.size()]});
      task.input = loadInput(reader_, task.job.input, command_.options, task.result.diagnostics);
      words += task.input ? task.input->words.size() : 0;
    }
    for (Task& task : group) {
      if (task.input) optimizeInput(task);
    }
    for (Task& task : group) {
      finish(task);
      outcomes.push_back(std::move(task.outcome));
    }
  }
  return outcomes;
}

void Worker::optimizeInput(Task& task) const {
  std::optional<PassWatcher> watcher;
  if (watchesPasses()) watcher.emplace(command_, task.job.name());
  task.result = optimize(task.input->words, command_.options, watcher ? &*watcher : nullptr);
  if (watcher) task.outcome.times = watcher->finish();
  for (Diagnostic& diagnostic : task.result.diagnostics) task.input->locate(diagnostic);
}

void Worker::finish(Task& task) const {
  const auto deliver = [&] {
    inspect(task.job, *task.input, task.result, task.outcome);
    if (!task.job.output.empty()) write(task.job, *task.input, task.result);
  };
  auto& [job, input, result, outcome] = task;
  if (result.succeeded() && !guarded(result.diagnostics, deliver)) result.status = Status::Failed;

  outcome.status = result.status;
  for (const Diagnostic& diagnostic : result.diagnostics) outcome.messages += messageOf(diagnostic, job.name());
  const auto inputWords = input ? std::span(input->words) : std::span<const uint32_t>();
  if (measuresSizes_) {
    outcome.before = ModuleSize::of(inputWords);
    outcome.after = ModuleSize::of(result.words);
  }
  if (!command_.reportFile.empty()) outcome.reportEntry = reportEntry(job, inputWords, result, command_.options);
}

void Worker::inspect(const Job& job, const Input& input, const Result& result, Outcome& outcome) const {
  if (command_.whyLive.empty() && command_.graphFile.empty()) return;
  // It has its warning, and a question about the whole batch must not make it fail.
  if (jobs_.isBatch() && result.status == Status::PassedThrough && command_.graphFile.empty()) return;
  const Listing after(result.words, command_.options);
  if (!command_.whyLive.empty()) {
    const Listing before(input.words, command_.options);
    for (const std::string& resource : command_.whyLive) {
      const std::optional<std::string> answer = whyLive(resource, before, after);
      // Among many permutations, some will lack it.
      if (!answer && !jobs_.isBatch()) fail("there is no resource '{}'; {}", resource, listResources(before));
      if (jobs_.isBatch()) outcome.answers += fmt::format("{}: ", job.name());
      outcome.answers += answer.value_or(fmt::format("there is no resource '{}'\n", resource));
    }
  }
  if (!command_.graphFile.empty()) {
    OutputFile file(command_.graphFile);
    file.write(controlFlowGraph(after));
    file.commit();
  }
}

void Worker::write(const Job& job, const Input& input, const Result& result) const {
  bool writesAssembly = command_.writesAssembly;
  if (command_.inPlace) {
    if (input.form == InputForm::WordList) fail("--in-place cannot write a word list back; use -o");
    if (input.form == InputForm::Binary && writesAssembly) fail("--in-place -S would turn a binary into text; use -o");
    writesAssembly = input.form == InputForm::Assembly;
  }
  OutputFile file(job.output, jobs_.isBatch() ? OutputFile::Folders::Create : OutputFile::Folders::MustExist);
  file.write(writesAssembly ? assemblyOf(result.words) : bytesOf(result.words));
  file.commit();
}

}  // namespace sprv::cli
