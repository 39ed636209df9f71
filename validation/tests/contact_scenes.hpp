#pragma once

// Scenes with [contact], as TOML without their [solver], on which two implementations must agree.

#include <fmt/format.h>

#include <array>
#include <random>
#include <string>
#include <vector>

namespace validation::contact_scenes {

struct Named {
  std::string name;
  std::string text;
};

inline const std::string kFloor = R"(
[[collider]]
shape = "plane"
normal = [0, 1, 0]
friction = 0.5
)";

/// Faces, edges and centres that coincide, as people write them.
inline std::vector<Named> tidy() {
  return {
      {"stack", R"(body = [
  { name = "a", mass = 1, box = [1, 1, 1], position = [0, 0.5, 0], friction = 0.5 },
  { name = "b", mass = 1, box = [1, 1, 1], position = [0, 1.5, 0], friction = 0.5 },
  { name = "c", mass = 2, box = [1, 1, 1], position = [0.3, 2.51, 0], orientation = [5, 0, 2, 0] }])"},
      {"wall", R"(body = [
  { name = "a", mass = 1, box = [0.4, 0.2, 0.2], position = [0, 0.1, 0] },
  { name = "b", mass = 1, box = [0.4, 0.2, 0.2], position = [0.4, 0.1, 0] },
  { name = "c", mass = 1, box = [0.4, 0.2, 0.2], position = [0.2, 0.3, 0], friction = 0.4 },
  { name = "shot", mass = 1, radius = 0.05, position = [-0.6, 0.1, 0], velocity = [9, 0, 0], restitution = 0.5 }])"},
      {"rows that touch with no load until they are pushed", R"(body = [
  { name = "a", mass = 1, box = [0.2, 0.2, 0.2], position = [0, 0.1, 0], friction = 0.3 },
  { name = "b", mass = 1, box = [0.2, 0.2, 0.2], position = [0.2, 0.1, 0], friction = 0.3 },
  { name = "c", mass = 1, box = [0.2, 0.2, 0.2], position = [0.4, 0.1, 0], friction = 0.3 },
  { name = "d", mass = 1, radius = 0.1, position = [0.1, 0.1, 1], friction = 0.3 },
  { name = "e", mass = 1, radius = 0.1, position = [0.3, 0.1, 1], friction = 0.3 },
  { name = "f", mass = 1, radius = 0.1, position = [0.5, 0.1, 1], friction = 0.3 }]
curve = [{ name = "on", points = [[0, 0], [0.0115, 0], [0.0115, 1]] }]
load = [{ body = "a", force = [20, 0, 0], curve = "on" }, { body = "d", force = [20, 0, 0], curve = "on" }])"},
      {"seam", R"(body = [
  { name = "a", kind = "static", box = [1, 1, 1], position = [0, 0.5, 0] },
  { name = "b", kind = "static", box = [1, 1, 1], position = [1, 0.5, 0] },
  { name = "c", mass = 1, box = [0.2, 0.2, 0.2], position = [0.3, 1.1, 0], velocity = [3, 0, 0], friction = 0.1 }])"},
      {"cradle", R"(body = [
  { name = "a", mass = 1, radius = 0.1, position = [-0.33, 0.1, 0], velocity = [2, 0, 0], restitution = 1 },
  { name = "b", mass = 1, radius = 0.1, position = [0, 0.1, 0], restitution = 1 },
  { name = "c", mass = 1, radius = 0.1, position = [0.2, 0.1, 0], restitution = 1 },
  { name = "d", mass = 1, radius = 0.1, position = [0.401, 0.1, 0], restitution = 1 }])"},
      {"logs", R"(body = [
  { name = "a", mass = 1, capsule = { radius = 0.1, length = 1 }, position = [0, 0.1, -0.3], orientation = [1, 0, 0, 1] },
  { name = "b", mass = 1, capsule = { radius = 0.1, length = 1 }, position = [0, 0.1, 0.3], orientation = [1, 0, 0, 1] },
  { name = "c", mass = 1, capsule = { radius = 0.1, length = 1 }, position = [-0.3, 0.3, 0], orientation = [1, 1, 0, 0], friction = 0.3 },
  { name = "d", mass = 1, capsule = { radius = 0.1, length = 1 }, position = [0.3, 0.3, 0], orientation = [1, 1, 0, 0], friction = 0.3 },
  { name = "e", mass = 1, box = [1, 0.1, 0.5], position = [0, 0.46, 0] }])"},
      {"one place", R"(body = [
  { name = "a", mass = 1, box = [1, 1, 1], position = [0, 0.5, 0] },
  { name = "b", mass = 1, box = [1, 1, 1], position = [0, 0.5, 0] },
  { name = "c", mass = 1, radius = 0.5, position = [4, 0.5, 0] },
  { name = "d", mass = 1, radius = 0.5, position = [4, 0.5, 0] },
  { name = "e", mass = 1, capsule = { radius = 0.2, length = 1 }, position = [8, 1, 0] },
  { name = "f", mass = 1, capsule = { radius = 0.2, length = 1 }, position = [8, 1, 0] }])"},
      {"mechanism", R"(body = [
  { name = "arm", mass = 1, capsule = { radius = 0.05, length = 0.8 }, position = [0, 0.9, 0], angular_velocity = [0, 0, 2], velocity = [1, 0, 0] },
  { name = "bob", mass = 2, radius = 0.1, position = [0, 0.3, 0], velocity = [2.2, 0, 0], restitution = 0.7, friction = 0.2 },
  { name = "crate", mass = 1, box = [0.3, 0.5, 0.3], position = [0.31, 0.25, 0.02] },
  { name = "lid", mass = 1, box = [0.5, 0.02, 0.3], position = [0.7, 0.52, 0] }]
joint = [
  { name = "top", kind = "hinge", body_a = "world", body_b = "arm", point = [0, 1.4, 0], axis = [0, 0, 1], max = 0.15, restitution = 0.5 },
  { kind = "ball", body_a = "arm", body_b = "bob", point = [0, 0.45, 0] },
  { kind = "hinge", body_a = "world", body_b = "lid", point = [0.95, 0.52, 0], axis = [0, 0, 1] }]
spring = [{ body_a = "world", body_b = "crate", anchor_a = [2, 0.25, 0], rest_length = 1.6, stiffness = 50 }])"},
      {"obstacles", R"(curve = [{ name = "shake", sine = { frequency = 6 } }]
body = [
  { name = "table", kind = "kinematic", box = [2, 0.2, 2], position = [0, 0.5, 0], shift = [0.02, 0.02, 0], curve = "shake", friction = 0.6 },
  { name = "bat", kind = "kinematic", capsule = { radius = 0.05, length = 1.6 }, position = [0, 0.72, 0], orientation = [1, 0, 0, 1], angular_velocity = [0, 6, 0] },
  { name = "a", mass = 1, radius = 0.1, position = [0.5, 0.7, -0.3], restitution = 0.8 },
  { name = "b", mass = 1, box = [0.2, 0.2, 0.2], position = [-0.5, 0.7, 0.3] }])"},
      {"soft stack", R"(deformable = [
  { name = "a", box = [0.2, 0.2, 0.2], cells = [2, 1, 2], position = [0, 0.1, 0], density = 1000, friction = 0.5 },
  { name = "b", box = [0.2, 0.2, 0.2], cells = [2, 1, 2], position = [0, 0.3, 0], density = 1000 }])"},
      {"soft bars", R"(deformable = [
  { name = "a", box = [0.4, 0.1, 0.1], cells = [3, 1, 1], position = [-0.21, 1, 0], velocity = [1, 0, 0], density = 1000 },
  { name = "b", box = [0.4, 0.1, 0.1], cells = [3, 1, 1], position = [0.21, 1, 0], velocity = [-1, 0, 0], density = 1000 }])"},
      {"deep in jellies", R"(body = [
  { name = "ball", mass = 1, radius = 0.02, position = [0, 0.15, 0] },
  { name = "skewer", mass = 1, capsule = { radius = 0.02, length = 1 }, position = [1.05, 0.16, 0.3], orientation = [1, 1, 0, 0] },
  { name = "sheet", mass = 1, box = [0.8, 0.01, 0.8], position = [2.2, 0.17, 0.2] }]
deformable = [
  { name = "a", box = [0.2, 0.2, 0.2], position = [0, 0.1, 0], density = 1000 },
  { name = "b", box = [0.2, 0.2, 0.2], position = [1, 0.1, 0], density = 1000 },
  { name = "c", box = [0.2, 0.2, 0.2], position = [2, 0.1, 0], density = 1000 }])"},
      {"jellies in one another", R"(deformable = [
  { name = "a", box = [0.2, 0.2, 0.2], position = [0, 0.1, 0], density = 1000 },
  { name = "b", box = [0.2, 0.2, 0.2], position = [0, 0.18, 0], density = 1000 },
  { name = "c", box = [0.8, 0.1, 0.1], position = [2, 0.05, 0], density = 1000 },
  { name = "d", box = [0.1, 0.1, 0.8], position = [2.1, 0.1, 0.1], density = 1000 }])"},
      {"on jellies", R"(body = [
  { name = "brick", mass = 1, box = [0.2, 0.1, 0.2], position = [0, 0.26, 0], friction = 0.4 },
  { name = "rod", mass = 1, capsule = { radius = 0.02, length = 0.5 }, position = [1, 0.23, 0.03], orientation = [1, 0, 0, 1] },
  { name = "ball", mass = 1, radius = 0.05, position = [2, 0.27, 0], velocity = [0, -2, 0] }]
deformable = [
  { name = "a", box = [0.2, 0.2, 0.2], position = [0, 0.1, 0], density = 1000 },
  { name = "b", box = [0.2, 0.2, 0.2], position = [1, 0.1, 0], density = 1000, friction = 1 },
  { name = "c", box = [0.2, 0.2, 0.2], position = [2, 0.1, 0], density = 1000 }])"},
      {"pins", R"(body = [
  { name = "handle", mass = 1, box = [0.1, 0.1, 0.1], position = [0, 0.45, 0], velocity = [0, -1, 0] },
  { name = "ball", mass = 1, radius = 0.05, position = [0.13, 0.26, 0.02], velocity = [0, -1, 0] }]
[[deformable]]
name = "pad"
box = [0.4, 0.1, 0.2]
cells = [2, 1, 1]
position = [0, 0.15, 0]
density = 1000
friction = 0.5
pin = [{ name = "clamp", min = [0.19, 0, -1], max = [1, 1, 1] }]
[[deformable]]
name = "tip"
box = [0.1, 0.19, 0.1]
position = [0, 0.305, 0]
velocity = [0, -1, 0]
density = 1000
pin = [{ name = "grip", min = [-1, 0.39, -1], max = [1, 1, 1], body = "handle" }])"},
      {"grid",
       R"(body = [{ name = "ball", mass = 1, radius = 0.1, position = [0.3, 0.75, 0.6], velocity = [1, -3, 0], restitution = 0.5 }]
deformable = [{ name = "a", box = [0.1, 0.1, 0.1], position = [0.7, 0.7, 0.3], velocity = [0, -2, 0], density = 1000 }]
[[collider]]
shape = "grid"
counts = [2, 2, 2]
spacing = 1
values = [-0.5, -0.6, 0.5, 0.4, -0.45, -0.5, 0.55, 0.5]
friction = 0.3)"}};
}

/// Shapes of every kind, thrown at one spot. Some start overlapped.
class Throw {
 public:
  /// If `is_square`, every shape lies along the axes, at a multiple of 5 cm.
  Throw(unsigned seed, bool is_square) : random_(seed), is_square_(is_square) {}

  std::string scene(int bodies, int deformables) {
    std::string text;
    for (int i = 0; i < bodies; ++i) text += body(i);
    for (int i = 0; i < deformables; ++i) text += deformable(i);
    return text + collider();
  }

 private:
  int pick(int low, int high) {
    return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1));
  }
  /// From `low` to `high` tenths.
  std::string number(int low, int high) {
    return fmt::format("{}e-3", is_square_ ? 100 * pick(low, high) : pick(100 * low, 100 * high));
  }
  std::string triple(int low, int high, int lift = 0) {
    const std::array parts{number(low, high), number(low + lift, high + lift), number(low, high)};
    return fmt::format("[{}, {}, {}]", parts[0], parts[1], parts[2]);
  }
  std::string orientation() {
    constexpr std::array kSquare{"[1, 0, 0, 0]", "[1, 1, 0, 0]", "[1, 0, 1, 0]", "[1, 0, 0, 1]"};
    if (is_square_) return kSquare[pick(0, 3)];
    const std::array parts{pick(1, 99), pick(-99, 99), pick(-99, 99), pick(-99, 99)};
    return fmt::format("[{}, {}, {}, {}]", parts[0], parts[1], parts[2], parts[3]);
  }
  static void add(std::string& text, const char* key, const std::string& value) {
    text += fmt::format("{} = {}\n", key, value);
  }
  void add_motion(std::string& text) {
    add(text, "position", triple(-3, 3, 5));
    const int speed = std::array{0, 20, 20, 200}[pick(0, 3)];
    add(text, "velocity", triple(-speed, speed));
    if (!is_square_) add(text, "angular_velocity", triple(-50, 50));
    if (pick(0, 2) > 0) add(text, "friction", number(0, 12));
  }

  std::string body(int i) {
    std::string text = fmt::format("[[body]]\nname = 'b{}'\n", i);
    add(text, "mass", number(2, 50));
    const int shape = pick(0, 3);
    if (shape == 0) add(text, "radius", number(1, 2));
    if (shape == 1) {
      add(text, "capsule.radius", number(1, 1));
      add(text, "capsule.length", number(1, 6));
    }
    if (shape > 1) add(text, "box", triple(1, 4));
    add(text, "orientation", orientation());
    add_motion(text);
    if (pick(0, 1) > 0) add(text, "restitution", number(0, 10));
    return text;
  }

  std::string deformable(int i) {
    std::string text = fmt::format("[[deformable]]\nname = 'd{}'\ndensity = 200\n", i);
    add(text, "box", triple(2, 4));
    add(text, "cells", fmt::format("[{}, 1, 1]", pick(1, 2)));
    if (pick(0, 5) == 0) add(text, "contact", "'particles'");
    add_motion(text);
    return text;
  }

  std::string collider() {
    constexpr std::array kShapes{"'sphere'\nradius = 0.2", "'box'\nsize = [0.8, 0.2, 0.6]",
                                 "'capsule'\nradius = 0.1\nlength = 0.8"};
    std::string text = "[[collider]]\n";
    add(text, "shape", kShapes[pick(0, 2)]);
    add(text, "position", triple(-1, 1));
    add(text, "orientation", orientation());
    return text;
  }

  std::mt19937 random_;
  bool is_square_;
};

}  // namespace validation::contact_scenes
