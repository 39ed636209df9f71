#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "results.hpp"

namespace validation {

/// The text of docs/reference/promises.md, as it was when the program was built.
extern const std::string_view kPromisesPage;

/// A promise for each row of the page's tables, with those of the checks that its globs select.
/// @throws std::invalid_argument for a row that is not `| promise | page | globs |`.
std::vector<reports::Promise> promises_held_by(std::span<const reports::Check> checks,
                                               std::string_view page = kPromisesPage);

}  // namespace validation
