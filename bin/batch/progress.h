// The progress bar and the closing summary of a batch on a terminal.
#pragma once

#include <chrono>

#include "batch/outcome.h"

namespace sprv::cli {

class Progress {
 public:
  explicit Progress(size_t modules) : modules_(modules) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { hide(); }

  /// Redraws the bar, a few times a second at most.
  void update(const Totals& totals);
  /// Clears the line for a message.
  void hide();
  void summarize(const Totals& totals);

 private:
  using Clock = std::chrono::steady_clock;

  size_t modules_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point nextDrawing_ = start_;
  size_t shownColumns_ = 0;
};

}  // namespace sprv::cli
