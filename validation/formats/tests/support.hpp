#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ostream>
#include <string>

#include "formats/toml/read_scene.hpp"

namespace validation {

inline void PrintTo(const Number& value, std::ostream* out) { *out << value.text(); }

inline void PrintTo(const Vector& v, std::ostream* out) {
  *out << '[' << v.x.text() << ", " << v.y.text() << ", " << v.z.text() << ']';
}

/// The message of the InputError that `action` throws, or "accepted".
std::string refusal_of(const auto& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

/// The exact volume, whichever way each tetrahedron is wound.
inline Number volume_of(const Mesh& mesh) {
  Number sum;
  for (const auto& [a, b, c, d] : mesh.tetrahedra) {
    const Vector& origin = mesh.nodes[a];
    sum = sum +
          abs(dot(mesh.nodes[b] - origin, cross(mesh.nodes[c] - origin, mesh.nodes[d] - origin)));
  }
  return sum / 6;
}

/// Five lines: a solver and a point `bob` of 2 kg. What follows starts on line 6.
inline const std::string kBob = "[solver]\nduration = 1\n[[body]]\nname = 'bob'\nmass = 2\n";

inline Scene with_bob(const std::string& rest) { return parse_scene(kBob + rest, "s.toml"); }

}  // namespace validation
