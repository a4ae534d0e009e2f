#include "inspect/pass_times.h"

#include <algorithm>
#include <functional>

#include "support/error.h"

namespace sprv::cli {

void PassTimes::add(const Row& row) {
  auto sum = std::ranges::find(rows_, row.name, &Row::name);
  if (sum == rows_.end()) sum = rows_.insert(sum, {row.name});
  sum->time += row.time;
  sum->runs += row.runs;
  sum->changes += row.changes;
}

void PassTimes::add(const PassTimes& other) {
  for (const Row& row : other.rows_) add(row);
}

std::string PassTimes::table() const {
  std::vector<Row> rows = rows_;
  std::ranges::stable_sort(rows, std::greater(), &Row::time);
  double total = 0;
  for (const Row& row : rows) total += row.time.count();
  std::string text = fmt::format("{:>10} {:>7} {:>8} {:>8}  {}\n", "ms", "share", "runs", "changed", "pass");
  for (const Row& row : rows) {
    const double share = total > 0 ? 100 * row.time.count() / total : 0;
    text +=
        fmt::format("{:>10.3f} {:>6.1f}% {:>8} {:>8}  {}\n", row.time.count(), share, row.runs, row.changes, row.name);
  }
  return text + fmt::format("{:>10.3f} {:>25}  total\n", total, "");
}

}  // namespace sprv::cli
