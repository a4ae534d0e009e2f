#include "text/word_list.h"

#include <algorithm>

#include "spirv/grammar.h"
#include "support/byte_order.h"
#include "support/error.h"
#include "text/header.h"
#include "text/numbers.h"
#include "text/position.h"

namespace sprv::text {
namespace {

/// Just enough of C's syntax: comments and commas are blanks, and braces are tokens.
class ListLexer {
 public:
  explicit ListLexer(std::string_view text) : rest_(text) {}

  /// Empty at the end.
  std::string_view take() {
    for (skipTo(rest_.find_first_not_of(kBlanks)); skipComment();) skipTo(rest_.find_first_not_of(kBlanks));
    const std::string_view token = rest_.substr(0, std::max<size_t>(rest_.find_first_of(kTokenEnds), 1));
    skipTo(token.size());
    return token;
  }

 private:
  static constexpr std::string_view kBlanks = " \t\r\n,";
  static constexpr std::string_view kTokenEnds = " \t\r\n,{}/";

  void skipTo(size_t position) { rest_.remove_prefix(std::min(position, rest_.size())); }
  bool skipComment() {
    if (rest_.starts_with("//")) {
      skipTo(rest_.find_first_of("\r\n"));
    } else if (rest_.starts_with("/*")) {
      skipTo(rest_.find("*/", 2));
      skipTo(2);
    } else {
      return false;
    }
    return true;
  }

  std::string_view rest_;
};

std::optional<uint64_t> parseItem(std::string_view token, uint32_t width) {
  return parseNumber(token.substr(0, token.find_last_not_of("uUlL") + 1), {NumberType::Form::Unsigned, width});
}

/// The width of the items, if the list that `lexer` has reached begins with the magic number.
std::optional<uint32_t> itemWidth(ListLexer lexer) {
  const auto first = parseItem(lexer.take(), 32);
  if (!first) return std::nullopt;
  // NOLINTNEXTLINE(misc-redundant-expression): the two constants differ
  if (first == grammar::kMagic || first == swapBytes(grammar::kMagic)) return 32;
  uint64_t word = *first;
  for (int shift = 8; shift < 32; shift += 8) word |= parseItem(lexer.take(), 8).value_or(0) << shift;
  return word == grammar::kMagic || word == swapBytes(grammar::kMagic) ? std::optional(8U) : std::nullopt;
}

/// Moves `lexer` past the next opening brace that a module follows.
std::optional<uint32_t> findBracedList(ListLexer& lexer) {
  for (std::string_view token = lexer.take(); !token.empty(); token = lexer.take()) {
    if (const auto width = token == "{" ? itemWidth(lexer) : std::nullopt) return width;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> parseWordList(std::string_view text) {
  ListLexer lexer(text);
  std::optional<uint32_t> width = itemWidth(lexer);
  const std::string_view closer = width ? "" : "}";
  if (!width) width = findBracedList(lexer);
  if (!width) return std::nullopt;

  std::string bytes;
  for (std::string_view token = lexer.take(); token != closer; token = lexer.take()) {
    if (token.empty()) failAt(positionOf(token, text), "this word list is cut off: it has no closing brace");
    const auto item = parseItem(token, *width);
    if (!item) {
      failAt(positionOf(token, text), fmt::format("{} in this word list is no {}-bit number", excerpt(token), *width));
    }
    for (uint32_t shift = 0; shift < *width; shift += 8) bytes += static_cast<char>(*item >> shift);
  }
  if (findBracedList(lexer)) failAt(positionOf(lexer.take(), text), "a second module begins here; save one to a file");
  return bytes;
}

}  // namespace sprv::text
