#pragma once

// An integration of jointed bodies that shares nothing with the collocation: each joint's
// constraints are differentiated twice, their multipliers are solved for, and the accelerations go
// to the classical Runge–Kutta method. It needs a static body 0, and joints that are not redundant.

#include <array>
#include <vector>

#include "model/conversion.hpp"

namespace reference {

class MultiplierIntegration {
  using V = Vector<double>;
  using Bodies = std::vector<BodyState<double>>;

 public:
  explicit MultiplierIntegration(const Model<Precise>& model)
      : model_(Conversion<double, Precise>::of(model)) {
    for (const Body<double>& body : model_.bodies)
      bodies.push_back(
          {body.position, body.velocity, normalised(body.orientation), body.angular_velocity});
    for (std::size_t i = 0; i < model_.joints.size(); ++i) add_products(i);
    const std::vector<Motion> jolt =
        constrained(bodies, std::vector<Motion>(bodies.size()), &Track::rate);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      bodies[i].velocity += jolt[i][0];
      bodies[i].angular_velocity += jolt[i][1];
    }
  }

  Bodies bodies;
  std::vector<V> reactions;  ///< each joint's force on its body b

  void step(double h) {
    Bodies sum = bodies;
    Bodies stage = bodies;
    for (const auto& [weight, ahead] : {std::pair{1, 0.5}, {2, 0.5}, {2, 1.0}, {1, 0.0}}) {
      const Bodies slope = slope_at(stage);
      add(sum, h * weight / 6, slope);
      add(stage = bodies, h * ahead, slope);
    }
    bodies = sum;
    slope_at(bodies);
  }

 private:
  using Motion = std::array<V, 2>;  ///< linear and angular, in the world

  /// sign_b (x_b + R_b of_b) + sign_a (x_a + R_a of_a) + fixed, where a direction has no x.
  struct Factor {
    V of_a, of_b, fixed;
    bool is_separation = false;
  };
  /// The constraint that left·right keeps its value.
  struct Product {
    std::size_t joint;
    Factor left, right;
  };
  struct Track {
    double rate, gain;
  };

  void add_products(std::size_t i) {
    const Joint<double>& joint = model_.joints[i];
    const auto in_b = [&](const V& v) {
      return Factor{.of_b = rotate_back(bodies[joint.body_b].orientation,
                                        rotate(bodies[joint.body_a].orientation, v))};
    };
    const V n = joint.axis;
    const V t = cross(n, V{0.3, -0.7, 0.2});
    const Factor d{-joint.anchor_a, joint.anchor_b, {}, true};
    using enum JointKind;
    const bool slides = joint.kind == slider || joint.kind == cylindrical;
    const bool is_locked = joint.kind == slider || joint.kind == fixed;
    if (joint.kind == distance) return products_.push_back({i, d, d});
    for (std::size_t k = 0; !slides && k < 3; ++k)
      products_.push_back({i, d, {.fixed = V::unit(k)}});
    for (const V& across : {t, cross(n, t)}) {
      if (slides) products_.push_back({i, d, {across}});
      if (slides || is_locked || joint.kind == hinge) products_.push_back({i, {across}, in_b(n)});
    }
    if (is_locked) products_.push_back({i, {t}, in_b(cross(n, t))});
    if (joint.kind == universal) products_.push_back({i, {n}, {.of_b = joint.axis_b}});
  }

  /// A factor and its two derivatives, with the bodies' accelerations.
  static std::array<V, 3> follow(const Factor& f, const std::array<BodyState<double>, 2>& ends,
                                 const std::array<Motion, 2>& gains) {
    std::array<V, 3> sum{f.fixed};
    for (std::size_t end = 0; end < 2; ++end) {
      const double sign = !f.is_separation ? 0 : end == 0 ? -1 : 1;
      const V r = rotate(ends[end].orientation, end == 0 ? f.of_a : f.of_b);
      const V swing = cross(ends[end].angular_velocity, r);
      sum[0] += r + sign * ends[end].position;
      sum[1] += swing + sign * ends[end].velocity;
      sum[2] +=
          cross(gains[end][1], r) + cross(ends[end].angular_velocity, swing) + sign * gains[end][0];
    }
    return sum;
  }

  [[nodiscard]] Motion response(const Bodies& at, std::size_t i, const Motion& push) const {
    if (i == 0) return {};
    const V own = rotate_back(at[i].orientation, push[1]);
    const V& inertia = *model_.bodies[i].inertia;
    return {push[0] / model_.bodies[i].mass,
            rotate(at[i].orientation, {own.x / inertia.x, own.y / inertia.y, own.z / inertia.z})};
  }

  /// `gains`, plus what the multipliers add to them to make each product's `part` zero.
  std::vector<Motion> constrained(const Bodies& at, std::vector<Motion> gains,
                                  double Track::*part) {
    const std::size_t count = products_.size();
    std::vector<std::vector<Motion>> jacobian(count, std::vector<Motion>(at.size()));
    std::vector<std::vector<double>> system(count, std::vector<double>(count + 1));
    for (std::size_t r = 0; r < count; ++r) {
      const Product& product = products_[r];
      const std::array ends{model_.joints[product.joint].body_a,
                            model_.joints[product.joint].body_b};
      const auto track = [&](const std::array<Motion, 2>& own) {
        const auto u = follow(product.left, {at[ends[0]], at[ends[1]]}, own);
        const auto w = follow(product.right, {at[ends[0]], at[ends[1]]}, own);
        return Track{dot(u[1], w[0]) + dot(u[0], w[1]),
                     dot(u[2], w[0]) + 2 * dot(u[1], w[1]) + dot(u[0], w[2])};
      };
      system[r][count] = -(track({gains[ends[0]], gains[ends[1]]}).*part);
      const double coasting = track({}).gain;
      for (std::size_t k = 0; k < 12; ++k) {
        std::array<Motion, 2> unit{};
        unit[k / 6][k / 3 % 2][k % 3] = 1;
        jacobian[r][ends[k / 6]][k / 3 % 2][k % 3] = track(unit).gain - coasting;
      }
    }
    std::vector<std::vector<Motion>> responses = jacobian;
    for (std::size_t c = 0; c < count; ++c) {
      for (const std::size_t i :
           {model_.joints[products_[c].joint].body_a, model_.joints[products_[c].joint].body_b}) {
        const Motion& m = responses[c][i] = response(at, i, jacobian[c][i]);
        for (std::size_t r = 0; r < count; ++r)
          system[r][c] += dot(jacobian[r][i][0], m[0]) + dot(jacobian[r][i][1], m[1]);
      }
    }
    eliminate(system);
    reactions.assign(model_.joints.size(), {});
    for (std::size_t r = 0; r < count; ++r) {
      const double multiplier = system[r][count] / system[r][r];
      reactions[products_[r].joint] +=
          multiplier * jacobian[r][model_.joints[products_[r].joint].body_b][0];
      for (std::size_t k = 0; k < 2 * at.size(); ++k)
        gains[k / 2][k % 2] += multiplier * responses[r][k / 2][k % 2];
    }
    return gains;
  }

  static void eliminate(std::vector<std::vector<double>>& system) {
    for (std::size_t k = 0; k < system.size(); ++k) {
      for (std::size_t r = 0; r < system.size(); ++r) {
        const double factor = r == k ? 0 : system[r][k] / system[k][k];
        for (std::size_t c = k; factor != 0 && c <= system.size(); ++c)
          system[r][c] -= factor * system[k][c];
      }
    }
  }

  Bodies slope_at(Bodies at) {
    std::vector<Motion> gains(at.size());
    for (std::size_t i = 1; i < at.size(); ++i) {
      const Quaternion<double>& q = at[i].orientation = normalised(at[i].orientation);
      const V momentum =
          rotate(q, scale(*model_.bodies[i].inertia, rotate_back(q, at[i].angular_velocity)));
      gains[i] = response(at, i,
                          {model_.bodies[i].mass * model_.settings.gravity,
                           cross(momentum, at[i].angular_velocity)});
    }
    gains = constrained(at, gains, &Track::gain);
    for (std::size_t i = 0; i < at.size(); ++i)
      at[i] = {at[i].velocity, gains[i][0], rate_of(at[i].orientation, at[i].angular_velocity),
               gains[i][1]};
    return at;
  }

  static void add(Bodies& to, double factor, const Bodies& slope) {
    for (std::size_t i = 0; i < to.size(); ++i) {
      to[i].position += factor * slope[i].position;
      to[i].velocity += factor * slope[i].velocity;
      to[i].orientation.w += factor * slope[i].orientation.w;
      to[i].orientation.vec += factor * slope[i].orientation.vec;
      to[i].angular_velocity += factor * slope[i].angular_velocity;
    }
  }

  Model<double> model_;
  std::vector<Product> products_;
};

}  // namespace reference
