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

Outcome Worker::process(const Job& job) {
  Outcome outcome;
  Result result;
  const std::optional<Input> input = loadInput(reader_, job.input, command_.options, result.diagnostics);
  if (input) {
    result = optimizeWatched(job, *input, outcome);
    for (Diagnostic& diagnostic : result.diagnostics) input->locate(diagnostic);
  }
  const auto deliver = [&] {
    inspect(job, *input, result, outcome);
    if (!job.output.empty()) write(job, *input, result);
  };
  if (result.succeeded() && !guarded(result.diagnostics, deliver)) result.status = Status::Failed;

  outcome.status = result.status;
  for (const Diagnostic& diagnostic : result.diagnostics) outcome.messages += messageOf(diagnostic, job.name());
  const auto inputWords = input ? std::span(input->words) : std::span<const uint32_t>();
  if (measuresSizes_) {
    outcome.before = ModuleSize::of(inputWords);
    outcome.after = ModuleSize::of(result.words);
  }
  if (!command_.reportFile.empty()) outcome.reportEntry = reportEntry(job, inputWords, result, command_.options);
  return outcome;
}

Result Worker::optimizeWatched(const Job& job, const Input& input, Outcome& outcome) const {
  if (!command_.timeReport && !command_.printAll && !command_.printChanged)
    return optimize(input.words, command_.options);
  PassWatcher watcher(command_, job.name());
  Result result = optimize(input.words, command_.options, &watcher);
  outcome.times = watcher.finish();
  return result;
}

void Worker::inspect(const Job& job, const Input& input, const Result& result, Outcome& outcome) const {
  if (command_.whyLive.empty() && command_.graphFile.empty()) return;
  // It has its warning, and a question about the whole batch must not make it fail.
  if (isBatch_ && result.status == Status::PassedThrough && command_.graphFile.empty()) return;
  const Listing after(result.words, command_.options);
  if (!command_.whyLive.empty()) {
    const Listing before(input.words, command_.options);
    for (const std::string& resource : command_.whyLive) {
      const std::optional<std::string> answer = whyLive(resource, before, after);
      // Among many permutations, some will lack it.
      if (!answer && !isBatch_) fail("there is no resource '{}'; {}", resource, listResources(before));
      if (isBatch_) outcome.answers += fmt::format("{}: ", job.name());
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
  OutputFile file(job.output, isBatch_ ? OutputFile::Folders::Create : OutputFile::Folders::MustExist);
  file.write(writesAssembly ? assemblyOf(result.words) : bytesOf(result.words));
  file.commit();
}

}  // namespace sprv::cli
