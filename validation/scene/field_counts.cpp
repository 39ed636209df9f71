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

static_assert(member_count<Scene>() == kind_count() + 5);  // name, solver, notes, warnings, contact
static_assert(member_count<Drive>() == drive_key_count());
static_assert(unlisted_members<Pin>() == 1);  // its source
static_assert(unlisted_members<Region>() == 0);
static_assert(unlisted_members<Sine>() == 0);
static_assert(unlisted_members<Capsule>() == 0);

// Each has a source. The others that are named here are read and written by their own functions.
constexpr std::size_t left_off(Of<Body>) { return 1; }
constexpr std::size_t left_off(Of<Spring>) { return 2; }      // isotropic_damper
constexpr std::size_t left_off(Of<Row>) { return 4; }         // kind, axis, drive
constexpr std::size_t left_off(Of<Joint>) { return 3; }       // drive, is_placed
constexpr std::size_t left_off(Of<Deformable>) { return 2; }  // mesh
constexpr std::size_t left_off(Of<Collider>) { return 1; }
constexpr std::size_t left_off(Of<Curve>) { return 1; }
constexpr std::size_t left_off(Of<Load>) { return 1; }
constexpr std::size_t left_off(Of<SoftLoad>) { return 1; }
constexpr std::size_t left_off(Of<SoftKick>) { return 1; }
constexpr std::size_t left_off(Of<Kick>) { return 1; }
constexpr std::size_t left_off(Of<Expectation>) { return 1; }

constexpr bool every_kind_is_listed_whole() {
  for_each_kind([]<class Item>(std::string_view, std::vector<Item> Scene::*) {
    static_assert(unlisted_members<Item>() == left_off(Of<Item>()));
  });
  return true;
}

static_assert(every_kind_is_listed_whole());
static_assert(unlisted_members<Settings>() == 1);
static_assert(unlisted_members<ContactRules>() == 1);

}  // namespace
}  // namespace validation
