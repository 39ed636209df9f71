#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace validation {

/// Selects checks by shell-style globs, in which `*` matches slashes too. A
/// check is selected if a glob matches its id, its case or its family. No globs select everything.
struct Filter {
  std::vector<std::string> globs;

  [[nodiscard]] bool selects(std::string_view id) const;
  /// Whether any check of this `family/case` could be selected, whatever its checks are called.
  [[nodiscard]] bool may_select_from(std::string_view case_id) const;
};

}  // namespace validation
