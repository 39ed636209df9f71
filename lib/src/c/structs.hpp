#pragma once

// The C structs that start with their size. To add a member, put it at the struct's end, with a
// default that keeps the old behaviour. Each struct ends in a hooke_fix, or in something made of
// them, so that it has no padding there in which a new member could hide from `size`.

#include <cstring>

#include "c/values.hpp"

namespace hooke::c {

template <class C>
std::uint32_t checked_size(std::size_t size, const char* name) {
  if (size == 0 || size % alignof(C) != 0 || size > sizeof(C)) {
    throw std::invalid_argument(std::string(name) + " has a size of " + std::to_string(size) +
                                ", not " + std::to_string(sizeof(C)) +
                                ": call its _init function, and use a library as new as hooke.h");
  }
  return static_cast<std::uint32_t>(size);
}

/// The size that a caller's struct states. It is copied out because the struct may be a short one.
template <class C>
std::uint32_t size_of(const C* given, const char* name) {
  require_pointer(given, name);
  std::uint32_t size = 0;
  std::memcpy(&size, given, sizeof size);
  return checked_size<C>(size, name);
}

/// An item of a caller's array, whose stride is the size of its first.
template <class C>
const C* item_of(const C* items, std::size_t index, const char* name) {
  const std::size_t stride = size_of(items, name);
  const auto* item =
      reinterpret_cast<const C*>(reinterpret_cast<const char*>(items) + index * stride);
  if (size_of(item, name) != stride)
    throw std::invalid_argument(std::string(name) + " must all have the same size");
  return item;
}

/// A caller's struct at its full size, with `defaults` for the members that it lacks.
template <class C>
C completed(const C* given, C defaults, const char* name) {
  const std::size_t size = size_of(given, name);
  std::memcpy(&defaults, given, size);
  return defaults;
}

/// Writes the first `size` bytes of a struct.
template <class C>
void store(C full, C* out, std::size_t size) {
  full.size = checked_size<C>(size, "out");
  std::memcpy(out, &full, size);
}

template <class C, class Value>
C struct_of(Value value) {
  C full{};
  pair_members(Link(Link::kToC), full, value);
  return full;
}

template <class Value, class C>
Value value_of(C full) {
  Value value{};
  pair_members(Link(Link::kFromC), full, value);
  return value;
}

template <class Value, class C>
Value read_struct(const C* given, const char* name) {
  return value_of<Value>(completed(given, struct_of<C>(Value{}), name));
}

template <class Value, class C>
void write_struct(const Value& value, C* out) {
  store(struct_of<C>(value), out, size_of(out, "out"));
}

/// The whole of an _init function.
template <class C>
hooke_status initialised(C* out, std::size_t size, const C& defaults) noexcept {
  return guarded([&] {
    require_pointer(out, "the struct");
    checked_size<C>(size, "the struct");
    store(defaults, out, size);
  });
}

}  // namespace hooke::c
