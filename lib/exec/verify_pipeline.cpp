// verifyPipeline: finds the pass that changed a module's behaviour.
#include <algorithm>

#include "exec/specialization.h"
#include "sprv/binary.h"
#include "sprv/execute.h"
#include "support/error.h"

namespace sprv {
namespace exec {
namespace {

/// Keeps the module as each pass left it, and the defaults that passes gave to specialization constants.
class Recorder : public PassObserver {
 public:
  struct Snapshot {
    std::string pass;
    std::vector<uint32_t> words;
  };

  void beforePass(const Pass& /*pass*/, const Module& module) override { constants_ = findSpecConstants(module); }

  void afterPass(const Pass& pass, const Module& module, bool changed) override {
    if (!changed) return;
    const std::vector<SpecializationValue> defaults = changedDefaults(constants_, findSpecConstants(module));
    newDefaults.insert(newDefaults.end(), defaults.begin(), defaults.end());
    Diagnostics ignored;
    snapshots.push_back({pass.name, writeModule(module, ignored)});
  }

  std::vector<Snapshot> snapshots;
  std::vector<SpecializationValue> newDefaults;

 private:
  SpecConstants constants_;
};

std::unique_ptr<Module> read(std::span<const uint32_t> words, const Settings& settings, Diagnostics& diagnostics) {
  return readModule(words, diagnostics, {.maxIdBound = UINT32_MAX, .beforeLegalization = settings.beforeLegalization});
}

/// Unlike in a comparison of any two modules, an output that cannot even be read is the pipeline's fault.
Comparison compareWithInput(std::span<const uint32_t> input, std::span<const uint32_t> output, const Settings& settings,
                            const CompareOptions& options) {
  Comparison result = compareModules(input, output, options);
  Diagnostics diagnostics;
  if (result.verdict == Verdict::CannotRun && read(input, settings, diagnostics) &&
      !read(output, settings, diagnostics)) {
    return {Verdict::Different, "the output is invalid: " + diagnostics.back().message};
  }
  return result;
}

Comparison blame(std::span<const uint32_t> input, std::span<const uint32_t> output, const Pipeline& pipeline,
                 const Settings& settings, CompareOptions options, Comparison overall) {
  Diagnostics diagnostics;
  const std::unique_ptr<Module> module = read(input, settings, diagnostics);
  if (!module) return overall;
  Recorder recorder;
  runPipeline(pipeline, *module, settings, diagnostics, &recorder);
  if (!recorder.newDefaults.empty()) {
    options.specialization.insert(options.specialization.begin(), recorder.newDefaults.begin(),
                                  recorder.newDefaults.end());
    overall = compareWithInput(input, output, settings, options);
    if (overall.verdict != Verdict::Different) return overall;
  }
  for (const Recorder::Snapshot& snapshot : recorder.snapshots) {
    Comparison result = compareWithInput(input, snapshot.words, settings, options);
    if (result.verdict != Verdict::Different) continue;
    result.pass = snapshot.pass;
    result.message = fmt::format("the pass '{}' changed the behaviour: {}", snapshot.pass, result.message);
    return result;
  }
  return overall;
}

}  // namespace
}  // namespace exec

Comparison verifyPipeline(std::span<const uint32_t> input, std::span<const uint32_t> output, const Pipeline& pipeline,
                          const Settings& settings, const CompareOptions& options) {
  Comparison result;
  Diagnostics diagnostics;
  guarded(diagnostics, [&] {
    CompareOptions strictest = options;
    strictest.strictFloat = options.strictFloat || settings.strictFloat;
    result = exec::compareWithInput(input, output, settings, strictest);
    if (result.verdict == Verdict::Different)
      result = exec::blame(input, output, pipeline, settings, strictest, result);
  });
  if (result.message.empty() && !diagnostics.empty()) result.message = diagnostics.back().message;
  return result;
}

}  // namespace sprv
