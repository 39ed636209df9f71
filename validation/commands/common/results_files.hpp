#pragma once

// What the commands that read results files share.

#include <filesystem>
#include <optional>
#include <string>

#include "checks/filter.hpp"
#include "commands/common/flags.hpp"
#include "results.hpp"

namespace validation {

/// `--slack` and `--same-bits`.
struct GateFlags {
  std::optional<std::string> given_slack;
  bool same_bits = false;

  void declare(Flags& flags);
  [[nodiscard]] bool any() const { return given_slack || same_bits; }
  /// @throws InputError
  [[nodiscard]] double slack() const;
  /// @throws InputError if `--same-bits` would have no state hash to compare.
  void require_hashes(const reports::Results& baseline, const std::string& file) const;
  [[nodiscard]] reports::Comparison compare(const reports::Results& baseline,
                                            const reports::Results& now, std::string file) const;
};

/// The file itself, or the results.json of a folder.
std::filesystem::path results_file(const std::filesystem::path& path);

/// @throws InputError naming the file, the place and the cause.
reports::Results read_results(const std::filesystem::path& path);
reports::Results parse_results(std::string bytes, const std::string& file);

/// The checks that the filter selects, and their cases.
reports::Results selected(reports::Results results, const Filter& filter);

/// @throws InputError too if the filter selects nothing there, since anything would then pass.
reports::Results read_baseline(const std::filesystem::path& path, const Filter& filter);
reports::Results as_baseline(reports::Results results, const std::filesystem::path& path,
                             const Filter& filter);

}  // namespace validation
