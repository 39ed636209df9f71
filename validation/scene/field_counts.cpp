// Fails to compile if a member of the Scene, or of one of its elements, is in no list of
// fields.hpp.

#include <cstddef>
#include <cstdlib>

#include "scene/fields.hpp"

namespace validation {
namespace {

// It initialises any one member. A list of them fits until the members run out.
struct AnyValue {
  template <class T>
  operator T() const {
    std::abort();  // it is only ever named, in requirements
  }
};

template <class Item, class... Values>
constexpr std::size_t member_count() {
  if constexpr (requires { Item{Values()..., AnyValue()}; }) {
    return member_count<Item, Values..., AnyValue>();
  } else {
    return sizeof...(Values);
  }
}

template <class Item>
constexpr std::size_t unlisted_members() {
  std::size_t count = member_count<Item>();
  for_each_key<Item>([&](auto&&...) { --count; });
  return count;
}

constexpr std::size_t kind_count() {
  std::size_t count = 0;
  for_each_kind([&](auto&&...) { ++count; });
  return count;
}

constexpr std::size_t drive_key_count() {
  std::size_t count = 0;
  for_each_drive_key(kForceLimits, [&](auto&&...) { ++count; });
  return count;
}

static_assert(member_count<Scene>() == kind_count() + 4);  // name, solver, notes, warnings
static_assert(member_count<Drive>() == drive_key_count());
static_assert(unlisted_members<Pin>() == 0);

// Each has a source. The others that are named here are read and written by their own functions.
static_assert(unlisted_members<Settings>() == 1);
static_assert(unlisted_members<Body>() == 1);
static_assert(unlisted_members<Spring>() == 2);      // isotropic_damper
static_assert(unlisted_members<Row>() == 4);         // kind, axis, drive
static_assert(unlisted_members<Joint>() == 3);       // kind, drive
static_assert(unlisted_members<Deformable>() == 2);  // mesh
static_assert(unlisted_members<Collider>() == 1);
static_assert(unlisted_members<Kick>() == 1);
static_assert(unlisted_members<Expectation>() == 1);

}  // namespace
}  // namespace validation
