#include "inspect/graph.h"

#include <algorithm>

#include "sprv/pressure.h"
#include "support/error.h"

namespace sprv::cli {
namespace {

// Beyond these a block is cut short, or the graph would be unreadable.
constexpr size_t kMaxLines = 16;
constexpr size_t kMaxColumns = 72;
/// Of Graphviz's nine oranges, those on which black text is legible.
constexpr uint32_t kShades = 6;

/// One left-aligned line of a label.
std::string labelLine(std::string_view text) {
  std::string line;
  size_t columns = 0;
  for (const char letter : text) {
    if ((letter & 0xC0) != 0x80 && ++columns > kMaxColumns) return line + "...\\l";
    if (letter == '"' || letter == '\\') line += '\\';
    line += letter == '&' ? std::string("&amp;") : std::string(1, letter);
  }
  return line + "\\l";
}

std::string nodeOf(const Block* block) { return fmt::format("f{}b{}", block->function().index(), block->index()); }

std::string edgeLabel(const Inst* branch, uint32_t successor) {
  if (branch->is(Op::BranchConditional)) return successor == 0 ? "true" : "false";
  if (!branch->is(Op::Switch)) return {};
  if (successor == 0) return "default";
  const Type* type = branch->condition()->type();
  const uint64_t value = branch->caseValue(successor);
  return type->isSigned() ? std::to_string(signExtend(value, type->width())) : std::to_string(value);
}

class GraphWriter {
 public:
  explicit GraphWriter(const Listing& listing) : listing_(listing) {}

  std::string run() {
    std::vector<const Function*> functions;
    for (const Function* function : listing_.module().functions()) {
      if (function->isErased() || !function->entry()) continue;
      functions.push_back(function);
      peak_ = std::max(peak_, function->analysis<RegisterPressure>().inFunction().total);
    }
    text_ = fmt::format(
        "digraph module {{\n"
        "graph [fontname=\"Helvetica\", labeljust=l, labelloc=t, "
        "label=\"Darker blocks keep more 32-bit lanes alive; the peak is {}.\"];\n"
        "node [shape=box, style=filled, colorscheme=oranges9, fontname=\"Courier\", fontsize=10];\n"
        "edge [fontname=\"Helvetica\", fontsize=10];\n",
        peak_);
    for (const Function* function : functions) addFunction(*function);
    return text_ + "}\n";
  }

 private:
  void addFunction(const Function& function) {
    const auto& order = function.analysis<BlockOrder>();
    text_ += fmt::format("subgraph cluster_f{} {{\nlabel=\"{}\";\n", function.index(),
                         labelLine("function " + listing_.idOf(&function)));
    // Each construct is contiguous in this order, and ends at its merge block.
    std::vector<const Block*> openHeaders;
    for (const Block* block : order) {
      while (!openHeaders.empty() && order.position(openHeaders.back()->merge()) <= order.position(block)) {
        openHeaders.pop_back();
        text_ += "}\n";
      }
      if (block->merge()) {
        openHeaders.push_back(block);
        openConstruct(block);
      }
      addBlock(block);
    }
    for (size_t open = 0; open <= openHeaders.size(); ++open) text_ += "}\n";
    for (const Block* block : order) addEdges(block, order);
  }

  void openConstruct(const Block* header) {
    const char* selection = header->terminator()->is(Op::Switch) ? "switch" : "if";
    text_ += fmt::format("subgraph cluster_{} {{\nlabel=\"{}\"; style=rounded; color={};\n", nodeOf(header),
                         header->isLoopHeader() ? "loop" : selection, header->isLoopHeader() ? "royalblue" : "gray55");
  }

  void addBlock(const Block* block) {
    const Pressure pressure = block->function().analysis<RegisterPressure>().inBlock(block);
    std::vector<std::string> lines = listing_.linesOf(block);
    if (lines.size() > kMaxLines) {
      const auto gap = lines.begin() + kMaxLines / 2;
      *gap = fmt::format("... {} more ...", lines.size() - kMaxLines + 1);
      lines.erase(gap + 1, lines.end() - (kMaxLines / 2 - 1));
    }
    std::string label = labelLine(fmt::format("pressure {} ({} varying)", pressure.total, pressure.varying));
    for (const std::string& line : lines) label += labelLine(line);
    const uint64_t shade = 1 + uint64_t{pressure.total} * (kShades - 1) / std::max(peak_, 1U);
    text_ += fmt::format("{} [fillcolor={}, label=\"{}\"];\n", nodeOf(block), shade, label);
  }

  void addEdges(const Block* block, const BlockOrder& order) {
    for (uint32_t at = 0; at < block->successorCount(); ++at) {
      const Block* target = block->successor(at);
      const std::string label = edgeLabel(block->terminator(), at);
      if (order.isBackEdge(block, target)) {
        // Declared forwards and drawn backwards, so that the header stays on top.
        text_ +=
            fmt::format("{} -> {} [label=\"{}\", dir=back, color=royalblue];\n", nodeOf(target), nodeOf(block), label);
      } else {
        text_ += fmt::format("{} -> {} [label=\"{}\"];\n", nodeOf(block), nodeOf(target), label);
      }
    }
    for (const Block* named : {block->merge(), block->continueTarget()}) {
      if (named && named->predecessorCount() == 0)
        text_ += fmt::format("{} -> {} [style=dotted];\n", nodeOf(block), nodeOf(named));
    }
  }

  const Listing& listing_;
  uint32_t peak_ = 0;
  std::string text_;
};

}  // namespace

std::string controlFlowGraph(const Listing& listing) { return GraphWriter(listing).run(); }

}  // namespace sprv::cli
