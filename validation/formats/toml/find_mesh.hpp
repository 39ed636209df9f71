#pragma once

#include <filesystem>

#include "formats/toml/table.hpp"

namespace validation {

/// The file that a table's `mesh` names, relative to `folder`, on whatever system it was typed.
/// @throws InputError if there is none.
std::filesystem::path find_mesh(const Table& table, const std::filesystem::path& folder);

}  // namespace validation
