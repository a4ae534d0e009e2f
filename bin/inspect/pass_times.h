// The figures of --time-report.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace sprv::cli {

class PassTimes {
 public:
  struct Row {
    std::string name;
    std::chrono::duration<double, std::milli> time = {};
    uint64_t runs = 0;
    uint64_t changes = 0;
  };

  /// Adds to the row of the same name.
  void add(const Row& row);
  void add(const PassTimes& other);
  /// The slowest first.
  std::string table() const;

 private:
  std::vector<Row> rows_;
};

}  // namespace sprv::cli
