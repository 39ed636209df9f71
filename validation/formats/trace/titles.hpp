#pragma once

// What a column's title says: its name, its unit, and what kind of quantity it holds.

#include <optional>
#include <string>
#include <string_view>

namespace validation::trace_format {

struct Title {
  std::string name;
  std::string unit;
};

/// Reads `x (mm)`, `x [mm]`, `x/mm`, `x in mm` and `x_mm`.
Title read_title(std::string_view title);

/// A title fit to print: UTF-8, from Latin-1 if need be, with single spaces and single quotes.
std::string tidy_title(std::string_view title);

/// The text without the brackets round it, if it has any.
std::string_view unbracketed(std::string_view text);

struct Conversion {
  std::string_view si_unit;
  double factor = 1;
};

/// Nothing for a unit that is not known.
std::optional<Conversion> to_si(std::string_view unit);

bool names_time(const Title& title);
/// A row's or a frame's number.
bool names_counter(const Title& title);
/// A velocity, a force, an energy or the like: anything known not to be a position.
bool names_other_quantity(const Title& title);
/// `x`, `y` or `z` for a title such as `Z_Pos`; otherwise 0.
char axis_named(const Title& title);
/// `fz` for a title such as `Z_Force`, `tx` for one such as `torque.x`; otherwise empty.
std::string reaction_named(const Title& title);

}  // namespace validation::trace_format
