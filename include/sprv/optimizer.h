// For code written against spvtools::Optimizer: the same calls, on top of `optimize`.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "sprv/optimize.h"

namespace sprv {

struct MessagePosition {
  size_t line = 0;
  size_t column = 0;
  size_t index = 0;  ///< The offset in words.
};

using MessageConsumer =
    std::function<void(Severity level, const char* source, const MessagePosition& position, const char* message)>;

class Optimizer {
 public:
  /// Takes what --target-env does, such as "vulkan1.3". Without it, any version of SPIR-V is accepted.
  explicit Optimizer(const std::string& targetEnvironment = {}) {
    if (!targetEnvironment.empty()) flags_.push_back("--target-env=" + targetEnvironment);
  }

  void SetMessageConsumer(MessageConsumer consumer) { consumer_ = std::move(consumer); }

  Optimizer& RegisterPerformancePasses(bool preserveInterface = false) { return add("-O", preserveInterface); }
  Optimizer& RegisterSizePasses(bool preserveInterface = false) { return add("-Os", preserveInterface); }
  Optimizer& RegisterLegalizationPasses(bool preserveInterface = false) {
    return add("--legalize-hlsl", preserveInterface);
  }

  /// Settings such as --preserve-bindings are flags too. If one is bad, none is registered and the consumer is told.
  bool RegisterPassesFromFlags(const std::vector<std::string>& flags, bool preserveInterface = false) {
    Options unused;
    Diagnostics diagnostics;
    if (!parseFlags(flags, unused, diagnostics)) {
      report(diagnostics);
      return false;
    }
    for (const std::string& flag : flags) flags_.push_back(flag);
    if (preserveInterface) flags_.emplace_back("--preserve-interface");
    return true;
  }
  bool RegisterPassFromFlag(const std::string& flag, bool preserveInterface = false) {
    return RegisterPassesFromFlags({flag}, preserveInterface);
  }

  /// `words` may point into `*optimized`, which a failure leaves as it was.
  bool Run(const uint32_t* words, size_t wordCount, std::vector<uint32_t>* optimized) const {
    Result result = optimize({words, wordCount}, flags_);
    report(result.diagnostics);
    if (result.succeeded()) *optimized = std::move(result.words);
    return result.succeeded();
  }

 private:
  Optimizer& add(const char* flag, bool preserveInterface) {
    flags_.emplace_back(flag);
    if (preserveInterface) flags_.emplace_back("--preserve-interface");
    return *this;
  }

  void report(const Diagnostics& diagnostics) const {
    if (!consumer_) return;
    for (const Diagnostic& item : diagnostics) {
      consumer_(item.severity, "", {item.line, item.column, item.wordOffset.value_or(0)}, item.message.c_str());
    }
  }

  std::vector<std::string> flags_;
  MessageConsumer consumer_;
};

}  // namespace sprv
