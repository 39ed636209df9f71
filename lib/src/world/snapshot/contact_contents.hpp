#pragma once

// What format 4 adds to a snapshot: contact between all shapes.

#include <optional>
#include <vector>

#include "hooke/contact.hpp"

namespace hooke::detail {

/// What one body, collider or deformable has beyond its record.
template <class T>
struct Extra {
  std::size_t index = 0;
  T value;
};

/// In order of index, and without those whose value is empty(), which a T is by default.
template <class T>
struct Extras {
  std::vector<Extra<T>> items;

  void add(std::size_t index, const T& value) {
    if (!value.empty()) items.push_back({index, value});
  }
};

struct SavedShape {
  std::optional<BodyShape> shape;

  [[nodiscard]] bool empty() const { return !shape; }
};

/// Of a deformable.
struct SavedFriction {
  std::optional<Fix128> friction;

  [[nodiscard]] bool empty() const { return !friction; }
};

/// Of a collider.
struct SavedSurface {
  bool is_smooth = false;
  std::optional<Fix128> restitution;

  [[nodiscard]] bool empty() const { return !is_smooth && !restitution; }
};

struct SavedPair {
  Part a;
  Part b;
};

/// All that a step leaves as it is.
struct ContactSetup {
  std::optional<ContactSettings> settings;
  Extras<SavedShape> shapes;
  Extras<SavedFriction> frictions;
  Extras<SavedSurface> surfaces;
  std::vector<SavedPair> ignored;  ///< in order
};

struct ContactContents {
  ContactSetup setup;
  std::vector<Contact> contacts;

  [[nodiscard]] bool empty() const {
    return !setup.settings && setup.shapes.items.empty() && setup.frictions.items.empty() &&
           setup.surfaces.items.empty() && setup.ignored.empty() && contacts.empty();
  }
};

}  // namespace hooke::detail
