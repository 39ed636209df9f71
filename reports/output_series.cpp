#include "output_series.hpp"

#include <fmt/format.h>

namespace reports {

namespace fs = std::filesystem;

OutputSeries::OutputSeries(const fs::path& folder, bool (*is_member)(std::string_view))
    : folder_(folder), is_member_(is_member), stage_(folder) {
  prepare_folder(folder_);
  const auto held = hold_temporaries();
  std::error_code error;
  fs::create_directory(stage_.path(), error);
  if (error)
    throw OutputError(
        fmt::format("{}: cannot be written to: {}", folder.string(), error.message()));
}

OutputFile OutputSeries::open(std::string_view name) const {
  return OutputFile(stage_.path() / name, (folder_ / name).string());
}

// Some file systems skip entries of a folder that changes while it is listed, so list it again.
void OutputSeries::move_members(const fs::path& from, const fs::path& to) const {
  for (bool moved = true; moved;) {
    moved = false;
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
      const fs::path name = entry.path().filename();
      if (!is_member_(name.string()) || entry.is_directory()) continue;
      fs::rename(entry.path(), to / name);
      moved = true;
    }
  }
}

void OutputSeries::finish() {
  const auto held = hold_temporaries();
  Temporary earlier(folder_);
  bool is_cleared = false;
  try {
    fs::create_directory(earlier.path());
    move_members(folder_, earlier.path());
    is_cleared = true;
    move_members(stage_.path(), folder_);
  } catch (const fs::filesystem_error& error) {
    std::string message =
        fmt::format("{}: cannot be written: {}",
                    (is_cleared ? error.path2() : error.path1()).string(), error.code().message());
    try {
      if (is_cleared) move_members(folder_, stage_.path());
      if (exists(earlier.path())) move_members(earlier.path(), folder_);
    } catch (const fs::filesystem_error&) {
      earlier.keep();
      message += "; some of the earlier files are now in " + earlier.path().string();
    }
    throw OutputError(message);
  }
}

}  // namespace reports
