// Takes one module from its file to its file.
#pragma once

#include <optional>

#include "batch/jobs.h"
#include "batch/outcome.h"
#include "io/files.h"
#include "sprv/input.h"

namespace sprv::cli {

/// Null, with an error, if the file cannot be read or holds no module.
std::optional<Input> loadInput(FileReader& reader, const std::string& path, const Options& options,
                               Diagnostics& diagnostics);

/// One to a thread.
class Worker {
 public:
  Worker(const Command& command, bool isBatch, bool measuresSizes)
      : command_(command), isBatch_(isBatch), measuresSizes_(measuresSizes) {}

  /// Whatever goes wrong is in the outcome.
  Outcome process(const Job& job);

 private:
  Result optimizeWatched(const Job& job, const Input& input, Outcome& outcome) const;
  void inspect(const Job& job, const Input& input, const Result& result, Outcome& outcome) const;
  void write(const Job& job, const Input& input, const Result& result) const;

  const Command& command_;
  bool isBatch_;
  bool measuresSizes_;
  FileReader reader_;
};

}  // namespace sprv::cli
