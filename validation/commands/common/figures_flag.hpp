#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "commands/common/flags.hpp"
#include "figure_files.hpp"
#include "scene/source.hpp"

namespace validation {

/// `--figures`.
struct FiguresFlag {
  std::optional<std::string> folder;

  void declare(Flags& flags) {
    flags.add({"--figures", "DIR", "Also write each plot there as SVG, with its data as CSV"},
              folder);
  }

  /// Refuses a folder that cannot be written to, before anything runs.
  void prepare() const {
    if (folder && folder->empty()) throw InputError("--figures needs the name of a folder");
    if (folder) reports::prepare_folder(*folder);
  }

  /// `others`, after the files for the plots_of() something, if they were asked for.
  [[nodiscard]] std::vector<reports::FileText> files_of(
      const auto& source, std::vector<reports::FileText> others = {}) const {
    if (!folder) return others;
    std::vector<reports::FileText> files =
        reports::figure_files(plots_of(source), std::filesystem::absolute(*folder));
    std::ranges::move(others, std::back_inserter(files));
    return files;
  }
};

}  // namespace validation
