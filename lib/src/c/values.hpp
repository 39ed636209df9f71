#pragma once

// Numbers, enumerations and lists, between their C and C++ forms.

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <vector>

#include "c/errors.hpp"
#include "hooke/quat.hpp"

namespace hooke::c {

inline Fix128 from_c(hooke_fix x) { return Fix128::from_bits(x.whole, x.fraction); }
inline Vec3 from_c(const hooke_vec3& v) { return {from_c(v.x), from_c(v.y), from_c(v.z)}; }
inline Quat from_c(const hooke_quat& q) {
  return {from_c(q.w), from_c(q.x), from_c(q.y), from_c(q.z)};
}
template <class C>
auto from_c(const C* pointer, const char* name) {
  return from_c(target(pointer, name));
}

inline hooke_fix to_c(Fix128 x) { return {x.whole(), x.fraction()}; }
inline hooke_vec3 to_c(const Vec3& v) { return {to_c(v.x), to_c(v.y), to_c(v.z)}; }
inline hooke_quat to_c(const Quat& q) { return {to_c(q.w), to_c(q.x), to_c(q.y), to_c(q.z)}; }

/// The whole of a C function that works out one value.
template <class C, class Compute>
hooke_status computed(C* out, const Compute& compute) noexcept {
  return guarded([&] {
    require_pointer(out, "out");
    *out = to_c(compute());
  });
}

/// Sets the count of a list that is being read, and says whether its items are wanted too.
inline bool wants_items(std::size_t length, const void* out, std::size_t capacity,
                        std::size_t* count) {
  require_items(out, capacity, "out");
  target(count, "count") = length;
  if (out == nullptr) return false;
  require_room(length, capacity);
  return true;
}

template <class List, class C>
void give_list(const List& list, C* out, std::size_t capacity, std::size_t* count) {
  if (!wants_items(list.size(), out, capacity, count)) return;
  for (const auto& item : list) {
    if constexpr (std::is_integral_v<C>) {
      *out++ = item;
    } else {
      *out++ = to_c(item);
    }
  }
}

template <class Cell>
std::vector<Cell> cells_of(const std::uint32_t* indices, std::size_t count, const char* name) {
  require_items(indices, count, name);
  std::vector<Cell> cells(count);
  for (Cell& cell : cells) {
    for (std::uint32_t& corner : cell) corner = *indices++;
  }
  return cells;
}

template <class Cell>
void give_cells(const std::vector<Cell>& cells, std::uint32_t* out, std::size_t capacity,
                std::size_t* count) {
  if (!wants_items(cells.size() * std::tuple_size_v<Cell>, out, capacity, count)) return;
  for (const Cell& cell : cells) out = std::copy(cell.begin(), cell.end(), out);
}

/// Copies between a member of a C struct and its C++ twin, in one direction. A struct's members
/// are then listed once, in an overload of `pair_members`, for both reading and writing.
class Link {
 public:
  enum Direction { kFromC, kToC };

  explicit Link(Direction direction) : from_c_(direction == kFromC) {}

  template <class C, class Value>
  void operator()(C& member, Value& value) const {
    if constexpr (std::is_integral_v<C>) {
      if (from_c_) {
        value = static_cast<Value>(member);
      } else {
        member = static_cast<C>(value);
      }
    } else if (from_c_) {
      value = from_c(member);
    } else {
      member = to_c(value);
    }
  }

  template <class C, class Value>
  void optional(std::int32_t& present, C& member, std::optional<Value>& value) const {
    Value held = value.value_or(Value());
    (*this)(member, held);
    if (from_c_) {
      value = present != 0 ? std::optional(held) : std::nullopt;
    } else {
      present = value.has_value();
    }
  }

  /// `all` has the enumerators in the order of their numbers in C, which never change.
  template <class Enum, std::size_t kCount>
  void choice(std::int32_t& member, Enum& value, const std::array<Enum, kCount>& all,
              const char* name) const {
    if (!from_c_) {
      member = static_cast<std::int32_t>(std::find(all.begin(), all.end(), value) - all.begin());
    } else if (std::cmp_less(member, kCount) && member >= 0) {
      value = all[static_cast<std::size_t>(member)];
    } else {
      throw std::invalid_argument(std::to_string(member) + " is not a known " + name);
    }
  }

 private:
  bool from_c_;
};

}  // namespace hooke::c
