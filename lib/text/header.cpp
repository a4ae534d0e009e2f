#include "text/header.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "spirv/grammar.h"
#include "support/error.h"

namespace sprv::text {
namespace {

std::string_view skipBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

/// Consumes `label` and the number after it, if `text` begins with both.
std::optional<uint32_t> takeField(std::string_view& text, std::string_view label) {
  if (!text.starts_with(label)) return std::nullopt;
  const std::string_view digits = skipBlanks(text.substr(label.size()));
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc()) return std::nullopt;
  text = digits.substr(static_cast<size_t>(end - digits.data()));
  return value;
}

void parseComment(std::string_view comment, std::vector<uint32_t>& header) {
  if (const auto major = takeField(comment, "Version:")) {
    // Any other number is the version of something else, in a comment of the author's.
    const auto minor = takeField(comment, ".");
    if (major == 1U && minor && *minor <= 0xFF && skipBlanks(comment).empty()) {
      header[kVersionWord] = *major << 16 | *minor << 8;
    }
  } else if (const auto tool = takeField(comment, "Generator:")) {
    header[kGeneratorWord] = *tool << 16 | (takeField(comment, ";").value_or(0) & 0xFFFF);
  } else if (const auto bound = takeField(comment, "Bound:")) {
    header[kBoundWord] = *bound;
  } else if (const auto schema = takeField(comment, "Schema:")) {
    header[kSchemaWord] = *schema;
  }
}

}  // namespace

std::string formatHeader(std::span<const uint32_t> words) {
  return fmt::format("; SPIR-V\n; Version: {}.{}\n; Generator: {}; {}\n; Bound: {}\n; Schema: {}\n",
                     words[kVersionWord] >> 16 & 0xFF, words[kVersionWord] >> 8 & 0xFF, words[kGeneratorWord] >> 16,
                     words[kGeneratorWord] & 0xFFFF, words[kBoundWord], words[kSchemaWord]);
}

std::vector<uint32_t> parseHeader(std::string_view text, uint32_t defaultVersion) {
  std::vector<uint32_t> header = {grammar::kMagic, defaultVersion, 0, 0, 0};
  for (text = skipBlanks(text); text.starts_with(';'); text = skipBlanks(text)) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    parseComment(skipBlanks(line.substr(1)), header);
    text.remove_prefix(line.size());
  }
  return header;
}

}  // namespace sprv::text
