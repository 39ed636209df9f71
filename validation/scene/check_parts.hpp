#pragma once

// What the files of check_scene() share.

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "numbers/limits.hpp"
#include "scene/fields.hpp"
#include "scene/names.hpp"

namespace validation {

inline std::string shown(const Number& value) {
  constexpr std::size_t kLongestExactText = 24;
  const std::string exact = value.text();
  return exact.size() <= kLongestExactText ? exact : value.to_precise().general(10);
}

/// One table of a scene, and the demands that can be made of its keys.
class Subject {
 public:
  Subject(std::string_view kind, std::string_view name, const Source& source)
      : kind_(kind), name_(name), source_(source) {}

  [[nodiscard]] std::string message(std::string_view key, std::string_view cause) const {
    const std::string name = name_.empty() ? "" : " " + in_quotes(name_);
    return source_.message(key, fmt::format("{}{}: {}", kind_, name, cause));
  }

  [[noreturn]] void refuse(std::string_view key, std::string_view cause) const {
    throw InputError(message(key, cause));
  }

  void require(bool holds, std::string_view key, std::string_view cause) const {
    if (!holds) refuse(key, cause);
  }

  void in_range(bool holds, std::string_view key, const Number& value,
                std::string_view range) const {
    if (!holds) refuse(key, fmt::format("{} must {}, but is {}", key, range, shown(value)));
  }

  void positive(std::string_view key, const Number& value) const {
    in_range(value > 0, key, value, "be above 0");
  }

  void positive(std::string_view key, const Vector& value) const {
    for (std::size_t axis = 0; axis < 3; ++axis) positive(key, value[axis]);
  }

  void not_negative(std::string_view key, const Number& value) const {
    in_range(value >= 0, key, value, "not be negative");
  }

  void between(std::string_view key, const Number& value, int least, int most) const {
    if (value < least || value > most) {
      in_range(false, key, value, fmt::format("be from {} to {}", least, most));
    }
  }

  void share_kept(std::string_view key, const Number& value) const {
    in_range(value > 0 && value <= 1, key, value, "be above 0 and at most 1 (1 is no damping)");
  }

  void direction(std::string_view key, const Vector& value) const {
    if (value == Vector{}) refuse(key, fmt::format("{} is zero, and so has no direction", key));
  }

  void orientation(const Rotation<Number>& value) const {
    require(value != Rotation<Number>{.w = 0}, "orientation",
            "orientation is a zero quaternion; [1, 0, 0, 0] is no rotation");
  }

  void ordered(const LimitKeys& keys, const std::optional<Number>& min,
               const std::optional<Number>& max) const {
    if (!min || !max || *min <= *max) return;
    refuse(keys.min,
           fmt::format("{} ({}) is above {} ({})", keys.min, shown(*min), keys.max, shown(*max)));
  }

  [[nodiscard]] bool typed(std::string_view key) const { return source_.key_lines.contains(key); }

  /// Refuses a value, other than the default, that would have no effect.
  template <class T>
  void unused(std::string_view key, const T& value, std::string_view reason,
              const std::type_identity_t<T>& neutral = {}) const {
    if (value != neutral) refuse(key, fmt::format("{} has no effect {}", key, reason));
  }

 private:
  std::string_view kind_;
  std::string_view name_;
  const Source& source_;
};

inline constexpr std::string_view kPointCannotTurn =
    "on a point, which cannot turn; give the body a box, a radius, a capsule or an inertia";

inline const Body& body_at(const Subject& it, const Scene& scene, std::string_view key,
                           std::size_t index) {
  if (index >= scene.bodies.size()) it.refuse(key, fmt::format("there is no body {}", index));
  return scene.bodies[index];
}

template <class Link>
void check_ends(const Subject& it, const Scene& scene, const Link& link) {
  const Body& a = body_at(it, scene, "body_a", link.body_a);
  const Body& b = body_at(it, scene, "body_b", link.body_b);
  if (&a == &b) it.refuse("body_b", fmt::format("it joins {} to itself", in_quotes(a.name)));
}

inline void check_kick_time(const Subject& it, const Scene& scene, const Number& time) {
  it.not_negative("time", time);
  it.require(time / scene.solver.substep() <= limits::kSteps, "time",
             "its time is over 1e15 substeps away");
}

// In check_soft.cpp.

void check(const Scene& scene, const Deformable& body);
void check(const Scene& scene, const SoftLoad& load);
void check(const Scene& scene, const SoftKick& kick);

// In check_contact.cpp.

void check_shape(const Subject& it, const Scene& scene, const Body& body);
void check_surface(const Subject& it, const Scene& scene, const std::optional<Number>& friction,
                   const std::optional<Number>& restitution = {});
void check(const Scene& scene, const ContactRules& rules);

// In check_constraints.cpp.

void check(const Scene& scene, const Row& row);
void check(const Scene& scene, const Joint& joint);
/// The refusal of the first row or drive that describes no motion as the substep shrinks, and that
/// a method which converges therefore cannot take; empty if there is none.
std::string row_without_motion(const Scene& scene, std::string_view method);

// In check_curves.cpp.

void check(const Scene& scene, const Curve& curve);
void check(const Scene& scene, const Load& load);
void check_shift(const Subject& it, const Scene& scene, const Body& body);
void check_shift_keys(const Subject& it, const Scene& scene, const Vector& shift,
                      const CurveIndex& curve, const Vector& velocity, std::string_view moved);
/// `moved` says what the curve moves, so that it may have no step; it is empty for a force.
void check_curve_use(const Subject& it, const Scene& scene, const CurveIndex& curve,
                     std::string_view moved);

}  // namespace validation
