#include "inspect/diff.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "support/error.h"

namespace sprv::cli {
namespace {

using Lines = std::span<const std::string>;

constexpr size_t kContextLines = 2;

/// A position on both sides.
struct Point {
  size_t before = 0;
  size_t after = 0;
};

/// The lines from `first` up to `end` differ.
struct Change {
  Point first;
  Point end;
};

std::vector<Point> uniqueMatches(Lines before, Lines after) {
  struct Occurrences {
    Point count;
    size_t placeAfter = 0;
  };
  std::unordered_map<std::string_view, Occurrences> lines;
  for (const std::string& line : before) ++lines[line].count.before;
  for (size_t at = 0; at < after.size(); ++at) {
    Occurrences& line = lines[after[at]];
    ++line.count.after;
    line.placeAfter = at;
  }
  std::vector<Point> matches;
  for (size_t at = 0; at < before.size(); ++at) {
    const Occurrences& line = lines[before[at]];
    if (line.count.before == 1 && line.count.after == 1) matches.push_back({at, line.placeAfter});
  }
  return matches;
}

/// The most matches that are in order on both sides, by patience sorting.
std::vector<Point> longestChain(std::span<const Point> matches) {
  std::vector<const Point*> tops;
  std::vector<const Point*> previous;
  for (const Point& match : matches) {
    const auto pile = std::ranges::lower_bound(tops, match.after, {}, &Point::after);
    previous.push_back(pile == tops.begin() ? nullptr : pile[-1]);
    if (pile == tops.end()) {
      tops.push_back(&match);
    } else {
      *pile = &match;
    }
  }
  std::vector<Point> chain;
  for (const Point* match = tops.empty() ? nullptr : tops.back(); match;
       match = previous[static_cast<size_t>(match - matches.data())]) {
    chain.push_back(*match);
  }
  std::ranges::reverse(chain);
  return chain;
}

std::vector<Change> findChanges(Lines before, Lines after) {
  std::vector<Point> anchors = longestChain(uniqueMatches(before, after));
  anchors.push_back({before.size(), after.size()});
  std::vector<Change> changes;
  Point first;
  for (const Point& anchor : anchors) {
    Point end = anchor;
    const auto overlaps = [&] { return first.before < end.before && first.after < end.after; };
    while (overlaps() && before[first.before] == after[first.after]) first = {first.before + 1, first.after + 1};
    while (overlaps() && before[end.before - 1] == after[end.after - 1]) end = {end.before - 1, end.after - 1};
    if (first.before < end.before || first.after < end.after) changes.push_back({first, end});
    first = {anchor.before + 1, anchor.after + 1};
  }
  return changes;
}

std::string hunk(std::span<const Change> changes, Lines before, Lines after) {
  const size_t lead = std::min(kContextLines, changes.front().first.before);
  const size_t trail = std::min(kContextLines, before.size() - changes.back().end.before);
  const Point first = {changes.front().first.before - lead, changes.front().first.after - lead};
  const Point end = {changes.back().end.before + trail, changes.back().end.after + trail};
  std::string text = fmt::format("@@ -{},{} +{},{} @@\n", first.before + 1, end.before - first.before, first.after + 1,
                                 end.after - first.after);
  const auto add = [&](char mark, Lines lines, size_t from, size_t to) {
    for (const std::string& line : lines.subspan(from, to - from)) text += mark + line + '\n';
  };
  size_t shown = first.before;
  for (const Change& change : changes) {
    add(' ', before, shown, change.first.before);
    add('-', before, change.first.before, change.end.before);
    add('+', after, change.first.after, change.end.after);
    shown = change.end.before;
  }
  add(' ', before, shown, end.before);
  return text;
}

}  // namespace

std::string unifiedDiff(Lines before, Lines after) {
  const std::vector<Change> changes = findChanges(before, after);
  std::string text;
  for (size_t first = 0, end = 1; end <= changes.size(); ++end) {
    if (end < changes.size() && changes[end].first.before - changes[end - 1].end.before <= 2 * kContextLines) continue;
    text += hunk(std::span(changes).subspan(first, end - first), before, after);
    first = end;
  }
  return text;
}

}  // namespace sprv::cli
