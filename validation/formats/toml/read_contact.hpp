#pragma once

#include "formats/toml/table.hpp"

namespace validation {

ContactRules read_contact(const Table& table);

/// Gives a body whose keys have been read the inertia of its shape, unless it has its own.
void read_shape(const Table& table, bool has_contact, Body& body);

}  // namespace validation
