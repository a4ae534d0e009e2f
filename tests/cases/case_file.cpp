#include "case_file.h"

#include <regex>
#include <sstream>
#include <stdexcept>

#include "support/files.h"

namespace sprv::test {
namespace {

/// Splits at spaces, except within double quotes.
std::vector<std::string> splitArguments(const std::string& text) {
  std::vector<std::string> arguments;
  bool isQuoted = false;
  char previous = ' ';
  for (const char letter : text) {
    const bool separates = letter == ' ' && !isQuoted;
    if (!separates && previous == ' ' && !isQuoted) arguments.emplace_back();
    if (!separates && letter != '"') arguments.back() += letter;
    isQuoted ^= letter == '"';
    previous = letter;
  }
  return arguments;
}

LineCount parseCount(const std::string& value) {
  static const std::regex kCount("(==|<=|>=) ?([0-9]+) (.+)");
  std::smatch parts;
  if (!std::regex_match(value, parts, kCount)) throw std::runtime_error("expected '; COUNT: ==N regex': " + value);
  return {parts[1], std::stoul(parts[2]), parts[3]};
}

void applyDirective(CaseFile& file, const std::string& name, const std::string& value) {
  if (name == "INVALID-INPUT") {
    file.hasInvalidInput = true;
  } else if (value.empty()) {
    throw std::runtime_error("'; " + name + ":' needs something after it");
  } else if (name == "FLAGS") {
    if (!file.flags.empty()) throw std::runtime_error("a case has one '; FLAGS:' line");
    file.flags = splitArguments(value);
  } else if (name == "COUNT") {
    file.counts.push_back(parseCount(value));
  } else if (name == "ENV") {
    file.environment = value;
  } else if (name == "VALIDATOR") {
    file.validatorFlags = value;
  } else {
    file.isExecuted = false;
  }
}

}  // namespace

size_t LineCount::countIn(const std::string& text) const {
  const std::regex expression(pattern);
  std::istringstream lines(text);
  size_t count = 0;
  for (std::string line; std::getline(lines, line);) count += std::regex_search(line, expression) ? 1 : 0;
  return count;
}

bool LineCount::accepts(size_t count) const {
  if (relation == "==") return count == wanted;
  return relation == "<=" ? count <= wanted : count >= wanted;
}

CaseFile CaseFile::load(const std::filesystem::path& path) {
  static const std::regex kDirective(
      R"(\s*; *(FLAGS|COUNT|ENV|VALIDATOR|INVALID-INPUT|NOT-EXECUTED)(?::\s*(.*?))?\s*)");
  CaseFile file;
  file.text = readFile(path);
  std::istringstream lines(file.text);
  for (std::string line; std::getline(lines, line);) {
    std::smatch parts;
    if (line.find(';') != std::string::npos && std::regex_match(line, parts, kDirective))
      applyDirective(file, parts[1], parts[2]);
  }
  if (file.flags.empty()) throw std::runtime_error("the case has no '; FLAGS:' line");
  return file;
}

}  // namespace sprv::test
