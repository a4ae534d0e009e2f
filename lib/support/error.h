#pragma once

#include <fmt/core.h>

#include <exception>
#include <new>
#include <utility>

#include "sprv/diagnostic.h"

#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

namespace sprv {

/// Ends the work on one module. It never crosses the public API: see `guarded`.
class Failure : public std::exception {
 public:
  explicit Failure(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
  const Diagnostic& diagnostic() const { return diagnostic_; }
  const char* what() const noexcept override { return diagnostic_.message.c_str(); }

 private:
  Diagnostic diagnostic_;
};

[[noreturn]] void throwFailure(Severity severity, std::optional<size_t> wordOffset, fmt::string_view format,
                               fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(fmt::string_view format, const Arguments&... arguments) {
  throwFailure(Severity::Error, std::nullopt, format, fmt::make_format_args(arguments...));
}

template <class... Arguments>
[[noreturn]] void failAt(size_t wordOffset, fmt::string_view format, const Arguments&... arguments) {
  throwFailure(Severity::Error, wordOffset, format, fmt::make_format_args(arguments...));
}

/// Gives up on a module that may well be valid. Its severity tells the caller to pass the input through.
template <class... Arguments>
[[noreturn]] void declineAt(size_t wordOffset, fmt::string_view format, const Arguments&... arguments) {
  throwFailure(Severity::Warning, wordOffset, format, fmt::make_format_args(arguments...));
}

/// Runs `work` and turns an exception into a diagnostic. True if there was none.
template <class Work>
bool guarded(Diagnostics& diagnostics, const Work& work) {
  try {
    work();
    return true;
  } catch (const Failure& failure) {
    diagnostics.push_back(failure.diagnostic());
  } catch (const std::bad_alloc&) {
    diagnostics.push_back({Severity::Error, "out of memory"});
  } catch (const std::exception& exception) {
    diagnostics.push_back({Severity::Error, exception.what()});
  }
  return false;
}

}  // namespace sprv
