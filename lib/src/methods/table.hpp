#pragma once

// What the library needs to know of each method, beside how it steps.

#include <array>
#include <cstddef>

#include "execution/require.hpp"
#include "hooke/world.hpp"

namespace hooke::detail {

struct MethodTraits {
  const char* name = nullptr;  ///< null for a value that is no method
  bool takes_forces = false;   ///< as they stand, and not as constraints
  bool springs_only = false;   ///< it solves neither joints of rows nor deformable bodies
};

constexpr MethodTraits traits_of(Method method) {
  switch (method) {
    case Method::xpbd:
      return {.name = "xpbd"};
    case Method::symmetric:
      return {.name = "symmetric"};
    case Method::explicit_forces:
      return {.name = "explicit_forces", .takes_forces = true};
    case Method::sdirk2:
      return {.name = "sdirk2", .springs_only = true};
    case Method::rk4:
      return {.name = "rk4", .takes_forces = true, .springs_only = true};
    case Method::radau:
      return {.name = "radau"};
  }
  return {};
}

inline void require_solvable(Method method, bool has_rows, bool has_deformables) {
  require(traits_of(method).name != nullptr, "the method is none that Hooke has");
  if (!traits_of(method).springs_only) return;
  require(!has_rows, "the methods sdirk2 and rk4 solve springs alone, and no joints of rows");
  require(!has_deformables,
          "the methods sdirk2 and rk4 solve springs alone, and no deformable bodies");
}

constexpr std::size_t count_methods() {
  std::size_t count = 0;
  while (traits_of(static_cast<Method>(count)).name != nullptr) ++count;
  return count;
}

/// `value(method)` for each method, in the order of their declaration.
constexpr auto for_every_method(auto value) {
  std::array<decltype(value(Method())), count_methods()> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = value(static_cast<Method>(i));
  return all;
}

}  // namespace hooke::detail
