#include "exact/contact/plan.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "exact/scales.hpp"
#include "laws/linkage.hpp"

namespace reference {
namespace {

// By Cauchy's inequality, a tetrahedron's stiffness is under (2μ + λ) V Σ|g| · |g_a| at corner a.
Vibration vibration_of(const SoftBody<double>& body) {
  std::vector<double> sums(body.nodes.size());
  Vibration fastest;
  for (const Element<double>& element : body.elements) {
    const Material<double>& material = element.material;
    double spread = 0;
    for (const Vector<double>& gradient : element.gradients) spread += norm(gradient);
    for (std::size_t a = 0; a < 4; ++a) {
      const std::size_t i = element.corners[a];
      sums[i] +=
          (material.mu + material.lambda) * element.volume * spread * norm(element.gradients[a]);
      fastest.frequency =
          std::max(fastest.frequency, std::sqrt(sums[i] * body.nodes[i].inverse_mass));
    }
    fastest.damping_time = element.damping;
    fastest.damping_rate =
        std::max(fastest.damping_rate, 3 * element.damping * (3 * material.lambda - material.mu) *
                                           element.mobility(body.nodes));
  }
  return fastest;
}

/// `fastest` is that of all springs together. Each may take part in it.
Vibration vibration_of(const SpringLink<double>& spring, double fastest) {
  const Spring<double>& given = spring.given;
  double w = 0;
  double turning = 0;
  for (const BodyPoint<double>& end : {spring.anchor_a.point(), spring.anchor_b.point()}) {
    turning += end.body->largest_inverse_inertia();
    w += end.body->inverse_mass + squared_norm(end.arm) * end.body->largest_inverse_inertia();
  }
  const bool is_clamped = given.clamp_torque > 0;
  const double own = std::sqrt(given.stiffness * w + given.clamp_torque * turning);
  return {.frequency = std::min(fastest, 4 * own),
          .damping_time = is_clamped            ? 0
                          : given.stiffness > 0 ? given.damping / given.stiffness
                                                : HUGE_VAL,
          .damping_rate =
              (given.damping + given.clamp_damping) * w +
              (given.clamp_damping * square(given.rest_length) + given.clamp_angular_damping) *
                  turning};
}

}  // namespace

LadderPlan::LadderPlan(const Model<double>& model, double duration, bool is_explicit)
    : dt_(model.settings.dt), duration_(duration), is_explicit_(is_explicit) {
  World<double> world(model);
  const Linkage<double> linkage(model, world.bodies);
  Model<double> rigid{.bodies = model.bodies, .springs = model.springs, .curves = model.curves};
  const double of_springs = Scales<double>::of(World<double>(rigid)).frequency;
  for (const SpringLink<double>& spring : world.springs) {
    vibrations_.push_back(vibration_of(spring, of_springs));
    has_unlocated_events_ = has_unlocated_events_ || spring.can_break();
  }
  for (const RowLaw<double>& row : linkage.rows) {
    if (!row.acts()) continue;
    has_unlocated_events_ = has_unlocated_events_ || row.is_limited();
    if (row.is_hard() || !row.drive.target || !(row.drive.stiffness > 0)) continue;
    const double w = row.ignores_mass() ? 1 : row.inverse_mass(row.read(row.span()));
    vibrations_.push_back({.frequency = std::sqrt(2 * row.drive.stiffness * w),
                           .damping_time = row.drive.damping / row.drive.stiffness,
                           .is_row = true});
  }
  double cells = 0;
  double particles = 0;
  for (const SoftBody<double>& body : world.soft_bodies) {
    vibrations_.push_back(vibration_of(body));
    cells += static_cast<double>(body.elements.size());
    particles += static_cast<double>(body.nodes.size());
  }
  for (const Curve<double>& curve : model.curves) {
    if (curve.points.empty())
      fastest_curve_ = std::max(fastest_curve_, 2 * std::numbers::pi * std::abs(curve.frequency));
  }
  has_unlocated_events_ = has_unlocated_events_ || is_explicit;
  const auto parts =
      static_cast<double>(model.bodies.size() + model.springs.size() + linkage.rows.size());
  substep_work_ = is_explicit ? 20 + 6 * parts + 0.5 * cells + 3 * particles
                              : 200 * parts + 100 * cells + particles * particles / 2;
}

double LadderPlan::frequency() const {
  double fastest = 0;
  for (const Vibration& vibration : vibrations_) fastest = std::max(fastest, vibration.frequency);
  return fastest;
}

double LadderPlan::first_substeps() const {
  double rate = std::max(2 * fastest_curve_, 30.0);
  for (const Vibration& vibration : vibrations_) {
    if (!is_explicit_ || vibration.is_row) continue;
    // A mesh's damper is implicit, and only the finest run need resolve it.
    rate = std::max({rate, vibration.frequency / 1.8, vibration.damping_rate / 2});
  }
  return std::ceil(rate * dt_);
}

// In a step, one stage takes (ω h)²/2 from a vibration's logarithm, and three take (ω h)⁶/7200.
double LadderPlan::resolving_substeps(double damped_time) const {
  double rate = 0;
  for (const Vibration& vibration : vibrations_) {
    if (is_explicit_ && !vibration.is_row) continue;
    const double omega = vibration.frequency;
    const double undamped =
        std::max({2 * omega, square(omega) * (is_explicit_ ? duration_ : damped_time),
                  omega * std::pow(omega * duration_ / 3600, 0.2)});
    rate =
        std::max(rate, vibration.damping_time > 0 ? std::min(undamped, 2 / vibration.damping_time)
                                                  : undamped);
  }
  return std::ceil(rate * dt_);
}

double LadderPlan::least_work() const {
  return std::max(4 * first_substeps(), resolving_substeps(duration_)) * duration_ / dt_ *
         substep_work_;
}

}  // namespace reference
