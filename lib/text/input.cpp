#include "sprv/input.h"

#include <algorithm>
#include <cstring>

#include "support/byte_order.h"
#include "support/error.h"
#include "text/assembler.h"
#include "text/encoding.h"
#include "text/foreign_files.h"
#include "text/header.h"
#include "text/lexer.h"
#include "text/operand_context.h"
#include "text/word_list.h"

namespace sprv {
namespace {

constexpr std::string_view kLittleEndianMagic = "\x03\x02\x23\x07";
constexpr std::string_view kBigEndianMagic = "\x07\x23\x02\x03";

bool isBinary(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, sizeof(uint32_t));
  return !bytes.empty() && (kLittleEndianMagic.starts_with(start) || kBigEndianMagic.starts_with(start));
}

std::vector<uint32_t> wordsOf(std::string_view bytes) {
  if (bytes.size() < grammar::kHeaderWords * sizeof(uint32_t)) {
    fail("this SPIR-V binary is cut off within its header; compile or copy it again");
  }
  if (bytes.size() % sizeof(uint32_t) != 0) {
    failAt(bytes.size() / sizeof(uint32_t),
           "this SPIR-V binary is cut off, or its line endings were converted: {} bytes are no whole number of words; "
           "compile or copy it again",
           bytes.size());
  }
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != grammar::kMagic) std::ranges::transform(words, words.begin(), swapBytes);
  return words;
}

/// Whether the first thing after the comments is an instruction.
bool beginsAsAssembly(std::string_view text) {
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != text.npos; at = text.find_first_of("\r\n", at)) {
    if (text[at] != ';') return text[at] == '%' || text[at] == '!' || text::looksLikeOpcode(text.substr(at));
  }
  return text.find(';') != text.npos;
}

Input parseText(const std::string& text, const AssembleOptions& options) {
  if (beginsAsAssembly(text)) return text::parseAssembly(text, options);
  if (const auto bytes = text::parseWordList(text)) return {InputForm::WordList, wordsOf(*bytes)};
  // Assembly below something that is not: the assembler can point at that.
  if (text.find(" = OpType") != text.npos) return text::parseAssembly(text, options);
  fail("{}", text::describeForeignFile(text));
}

/// Empty unless the module stops short. The reader would refuse it too, but for some consequence of that.
std::string_view whereCutOff(std::span<const uint32_t> words) {
  if (words.back() == (1U << 16 | static_cast<uint32_t>(Op::FunctionEnd))) return {};
  std::string_view place = "before its first instruction";
  for (auto rest = words.subspan(grammar::kHeaderWords); !rest.empty(); rest = rest.subspan(rest[0] >> 16)) {
    if (rest[0] >> 16 == 0) return {};
    if (rest[0] >> 16 > rest.size()) return "in the middle of an instruction";
    switch (text::opcodeOf(rest)) {
      case Op::Capability: place = "before its memory model"; break;
      case Op::EntryPoint: place = "before its first function"; break;
      case Op::Function: place = "in the middle of a function"; break;
      case Op::MemoryModel:
      case Op::FunctionEnd: place = {}; break;
      default: break;
    }
  }
  return place;
}

}  // namespace

void Input::locate(Diagnostic& diagnostic) const {
  if (form != InputForm::Assembly || !diagnostic.wordOffset) return;
  const auto after = std::ranges::upper_bound(positions, *diagnostic.wordOffset, {}, &Position::wordOffset);
  diagnostic.wordOffset.reset();
  if (after == positions.begin()) return;
  diagnostic.line = after[-1].line;
  diagnostic.column = after[-1].column;
}

std::optional<Input> parseInput(std::string_view bytes, Diagnostics& diagnostics, const AssembleOptions& options) {
  std::optional<Input> result;
  guarded(diagnostics, [&] {
    Input input = isBinary(bytes) ? Input{InputForm::Binary, wordsOf(bytes)} : parseText(text::toUtf8(bytes), options);
    if (const std::string_view place = whereCutOff(input.words); !place.empty()) {
      diagnostics.push_back({Severity::Error,
                             fmt::format("this SPIR-V module is cut off {}; compile or copy it again", place),
                             input.words.size()});
      input.locate(diagnostics.back());
      return;
    }
    result = std::move(input);
  });
  return result;
}

}  // namespace sprv
