// What makes a curve valid, and the loads and shifts that follow one.

#include "numbers/limits.hpp"
#include "scene/check_parts.hpp"
#include "scene/curves.hpp"

namespace validation {
namespace {

void check_points(const Subject& it, const Curve& curve) {
  const auto& points = curve.points;
  it.require(!points.empty(), "points", "it needs 'sine', or at least one of 'points'");
  it.require(std::ssize(points) <= limits::kCurvePoints, "points",
             "it is " + limits::over(limits::kCurvePoints, "points"));
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Number& time = points[i][0];
    const auto refuse = [&](const std::string& cause) {
      const std::string key = fmt::format("points[{}]", i);
      it.refuse(it.typed(key) ? key : "points", cause);
    };
    if (time < points[i - 1][0]) {
      refuse(fmt::format("its times go back, from {} to {} at point {}", shown(points[i - 1][0]),
                         shown(time), i + 1));
    }
    if (i > 1 && time == points[i - 2][0])
      refuse(fmt::format("three points have the time {}; two make a step", shown(time)));
  }
}

}  // namespace

void check(const Scene&, const Curve& curve) {
  const Subject it("curve", curve.name, curve.source);
  if (!curve.sine) return check_points(it, curve);
  it.require(curve.points.empty(), "points", "give 'sine' or 'points', not both");
  it.between("frequency", curve.sine->frequency, 0, limits::kFrequency);
  it.between("phase", curve.sine->phase, -limits::kAngle, limits::kAngle);
}

void check_curve_use(const Subject& it, const Scene& scene, const CurveIndex& curve,
                     std::string_view moved) {
  if (!curve) return;
  if (*curve >= scene.curves.size())
    it.refuse("curve", fmt::format("there is no curve {}", *curve));
  const std::optional<Number> step = first_step(scene.curves[*curve]);
  if (moved.empty() || !step) return;
  it.refuse("curve", fmt::format("curve {} has a step at t = {}, so it cannot move {}: that would "
                                 "take an infinite speed",
                                 in_quotes(scene.curves[*curve].name), shown(*step), moved));
}

void check_shift_keys(const Subject& it, const Scene& scene, const Vector& shift,
                      const CurveIndex& curve, const Vector& velocity, std::string_view moved) {
  if (!curve) return it.unused("shift", shift, "without a curve");
  if (shift == Vector{} && !it.typed("shift")) it.unused("curve", curve, "without a shift");
  it.unused("velocity", velocity, "beside a shift, whose curve gives the velocity");
  check_curve_use(it, scene, curve, moved);
}

void check_shift(const Subject& it, const Scene& scene, const Body& body) {
  if (body.kind != BodyKind::kinematic) {
    const std::string reason =
        fmt::format("on a {} body, only with kind = \"kinematic\"", name_of(body.kind));
    it.unused("shift", body.shift, reason);
    it.unused("curve", body.curve, reason);
  }
  check_shift_keys(it, scene, body.shift, body.curve, body.velocity, "a body");
}

void check(const Scene& scene, const Load& load) {
  const Subject it("load", load.name, load.source);
  const Body& body = body_at(it, scene, "body", load.body);
  if (!body.is_dynamic()) {
    it.refuse("body", fmt::format("{} is {}, and only a dynamic body can be loaded",
                                  in_quotes(body.name), name_of(body.kind)));
  }
  const bool has_force = load.force != Vector{} || it.typed("force");
  if (!has_force) it.unused("anchor", load.anchor, "without a force");
  if (!body.turns()) {
    it.unused("torque", load.torque, kPointCannotTurn);
    it.unused("anchor", load.anchor, kPointCannotTurn);
  }
  check_curve_use(it, scene, load.curve, "");
}

}  // namespace validation
