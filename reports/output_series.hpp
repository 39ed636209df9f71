#pragma once

#include <filesystem>
#include <string_view>

#include "output_file.hpp"

namespace reports {

/// Any number of files in one folder, which replace those of an earlier run all at once, at
/// finish(). Until then they lie in a hidden folder. Memory does not grow with their number.
/// Everything throws OutputError.
class OutputSeries {
 public:
  /// `is_member` tells the files of a series by their names. Others in the folder are left alone.
  OutputSeries(const std::filesystem::path& folder, bool (*is_member)(std::string_view));

  [[nodiscard]] OutputFile open(std::string_view name) const;
  /// Each file must have been finished. If this throws, the earlier series is as it was.
  void finish();

 private:
  void move_members(const std::filesystem::path& from, const std::filesystem::path& to) const;

  std::filesystem::path folder_;
  bool (*is_member_)(std::string_view);
  Temporary stage_;
};

}  // namespace reports
