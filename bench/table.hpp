#pragma once

#include <optional>
#include <string>
#include <vector>

#include "recorder.hpp"

namespace bench {

/// A part of the summary, as Markdown. Its title and headings appear with its first row, so an
/// empty one prints nothing.
class Table {
 public:
  using Cells = std::vector<std::string>;

  /// The first `labels` columns are aligned left.
  Table(std::string title, Cells headings, std::size_t labels = 1)
      : title_(std::move(title)), headings_(std::move(headings)), labels_(labels) {}

  void print(Cells row);
  /// As "3×: met". A miss is remembered.
  std::string verdict(const std::string& target, bool met);
  [[nodiscard]] bool all_met() const { return all_met_; }

 private:
  std::string title_;
  Cells headings_;
  std::size_t labels_;
  bool has_rows_ = false;
  bool all_met_ = true;
};

/// As "4×: met", for a target that does not decide the exit status.
std::string aim(const std::string& target, bool met);
/// Nothing if the benchmark did not run.
std::string nanoseconds(const std::optional<Figure>& time);
/// As "100,000".
std::string with_commas(std::size_t count);

}  // namespace bench
