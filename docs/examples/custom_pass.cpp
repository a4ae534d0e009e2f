// Runs a pass of one's own before -O, asks an analysis, and prints the result: custom_pass IN.spvasm
#include <sprv/assembly.h>
#include <sprv/ir.h>
#include <sprv/optimize.h>
#include <sprv/pressure.h>

#include <fstream>
#include <iostream>
#include <sstream>

namespace {

// x / sqrt(y)  becomes  x * inversesqrt(y). The square root is left for dead-code elimination.
void useInverseSqrt(sprv::Function& function, sprv::PassContext& context) {
  using sprv::Op;
  if (context.settings().strictFloat) return;
  for (sprv::Block* block : function.blocks()) {
    for (sprv::Inst* inst : *block) {
      if (!inst->is(Op::FDiv) || !inst->operand(1)->is(Op::GlslSqrt)) continue;
      if (inst->hasDecoration(sprv::Decoration::NoContraction) || inst->feedsInvariant() || inst->isPinned()) continue;
      sprv::Builder builder = sprv::Builder::replacing(inst);
      sprv::Inst* inverse = builder.make(Op::GlslInverseSqrt, inst->type(), {inst->operand(1)->operand(0)});
      inst->replaceWith(builder.binary(Op::FMul, inst->operand(0), inverse));
    }
  }
}

bool optimizeAndPrint(const std::string& text, sprv::Diagnostics& diagnostics) {
  sprv::Options options;
  options.pipeline.push_back({.passes = {{.name = "use-inverse-sqrt", .onFunction = useInverseSqrt}}});
  if (!sprv::parseFlags({"-O"}, options, diagnostics)) return false;

  const auto words = sprv::assemble(text, diagnostics);
  const auto module = words ? sprv::readModule(*words, diagnostics) : nullptr;
  if (!module || !sprv::runPipeline(options.pipeline, *module, options.settings, diagnostics).succeeded) return false;

  for (const sprv::EntryPoint& entry : module->entryPoints) {
    const sprv::Pressure peak = entry.function->analysis<sprv::RegisterPressure>().inFunction();
    std::cout << "; " << entry.name << " keeps up to " << peak.total << " lanes live\n";
  }
  const auto result = sprv::disassemble(sprv::writeModule(*module, diagnostics), diagnostics);
  return result && std::cout << *result;
}

}  // namespace

int main(int argc, char** argv) {
  std::ostringstream text;
  if (argc != 2 || !(text << std::ifstream(argv[1]).rdbuf())) {
    std::cerr << "usage: custom_pass IN.spvasm\n";
    return 1;
  }
  sprv::Diagnostics diagnostics;
  const bool succeeded = optimizeAndPrint(text.str(), diagnostics);
  for (const sprv::Diagnostic& diagnostic : diagnostics) std::cerr << describe(diagnostic, argv[1]) << "\n";
  return succeeded ? 0 : 1;
}
