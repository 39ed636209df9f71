#include "exact/series/springs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/conversion.hpp"

namespace reference::series {

bool Springs::suits(const World<Real>& world) {
  constexpr std::size_t kFewest = 64;
  const auto is_plain = [](const SpringLink<Real>& spring) {
    return spring.clamps.empty() && !spring.can_break();
  };
  return world.springs.size() >= kFewest && world.soft_bodies.empty() && world.curves.empty() &&
         world.loads.empty() && std::ranges::all_of(world.springs, is_plain) &&
         std::ranges::none_of(world.bodies, &RigidBody<Real>::rotates);
}

Springs::Springs(const World<Real>& world)
    : points_(static_cast<std::size_t>(
                  std::ranges::count(world.bodies, true, &RigidBody<Real>::moves)) +
              1) {
  std::vector<std::size_t> places(world.bodies.size(), points_.size() - 1);
  for (std::size_t i = 0, next = 0; i < places.size(); ++i) {
    if (!world.bodies[i].moves) continue;
    places[i] = next++;
    points_[places[i]].inverse_mass = static_cast<double>(world.bodies[i].inverse_mass);
  }
  links_.reserve(world.springs.size());
  for (const SpringLink<Real>& spring : world.springs) {
    if (!spring.acts()) continue;
    const Spring<Real>& given = spring.given;
    links_.push_back({&spring, places[given.body_a], places[given.body_b],
                      static_cast<double>(given.stiffness), static_cast<double>(given.damping),
                      spring.has_length(), spring.has_length() && !given.isotropic_damper});
  }
}

// These are differences of large numbers.
void Springs::begin(Link& link, const Real& h) {
  using To = Conversion<double, Real>;
  const Span<Real> ends = link.spring->span();
  const Vector<Real> d = ends.separation();
  const Vector<Real> u = ends.velocity();
  link.span[0] = To::of(d);
  link.span[1] = To::of(h * u);
  if (!link.has_length) return;
  const Spring<Real>& given = link.spring->given;
  const Real length = norm(d);
  const Real rate = dot(d, u) / length;
  link.length[0] = To::of(length);
  link.length[1] = To::of(h * rate);
  link.pull[0] = To::of((given.stiffness * (length - given.rest_length) +
                         (link.damps_along ? given.damping * rate : 0)) /
                        length);
}

// From |d| |d| = d·d, and pull · |d| = k (|d| − L) + c |d|′.
void Springs::add_force(Link& link, std::size_t k, double rate) {
  const std::size_t n = k + 1;
  Series<Vec>& d = link.span;
  d[n] = points_[link.b].position[n] - points_[link.a].position[n];
  const double damping = link.damping * static_cast<double>(n) * rate;
  Vec tension = link.damps_along ? Vec{} : damping * d[n];
  if (link.has_length) {
    Series<double>& length = link.length;
    double half = dot(d[0], d[n]);
    for (std::size_t j = 1; 2 * j <= n; ++j)
      half += (2 * j == n ? 0.5 : 1) * (dot(d[j], d[n - j]) - length[j] * length[n - j]);
    length[n] = half / length[0];
    link.pull[k] = (link.stiffness * length[k] + (link.damps_along ? damping * length[n] : 0) -
                    product(length, link.pull, k, kTimes, 1)) /
                   length[0];
    tension += product(link.pull, d, k, kTimes);
  } else {
    tension += link.stiffness * d[k];
  }
  points_[link.a].force += tension;
  points_[link.b].force -= tension;
}

bool Springs::step(const Coordinates& start, const Coordinates& rates, const Real& h,
                   Coordinates& end, Coordinates& error) {
  const std::size_t moving = points_.size() - 1;
  const auto time = static_cast<double>(h);
  for (std::size_t i = 0; i < moving; ++i) {
    for (std::size_t c = 0; c < 3; ++c)
      points_[i].position[2][c] = static_cast<double>(h * h / 2 * rates[6 * i + 3 + c]);
  }
  for (Link& link : links_) {
    begin(link, h);
    if (link.has_length && link.length[0] == 0) return false;
  }
  for (std::size_t k = 1; k + 2 <= kDegree; ++k) {
    for (Link& link : links_) add_force(link, k, 1 / time);
    const double factor = time * time / static_cast<double>((k + 1) * (k + 2));
    for (std::size_t i = 0; i < moving; ++i) {
      Point& point = points_[i];
      point.position[k + 2] =
          point.inverse_mass > 0 ? factor * point.inverse_mass * point.force : Vec{};
      point.force = {};
    }
  }
  for (std::size_t i = 0; i < moving; ++i) {
    Series<Vec> higher = points_[i].position;
    higher[2] = {};
    const Bend bend(higher, kDegree, 1);
    for (std::size_t c = 0; c < 3; ++c) {
      const std::size_t x = 6 * i + c;
      const std::size_t v = x + 3;
      end[x] = start[x] + (h * (rates[x] + h / 2 * rates[v]) + bend.value[c]);
      end[v] = start[v] + (h * rates[v] + bend.slope[c] / h);
      // A motion that is even or odd in time has every other term zero.
      const double last = std::abs(higher[kDegree][c]) + std::abs(higher[kDegree - 1][c]);
      error[x] = last;
      error[v] = kDegree * last / time;
    }
  }
  return true;
}

bool Springs::kept_apart() const {
  return std::ranges::all_of(links_, [](const Link& link) {
    double change = 0;
    for (std::size_t k = 1; k < kDegree; ++k) change += std::abs(link.length[k]);
    return change <= link.length[0] / 2;
  });
}

double Springs::rounding() const {
  double largest = 0;
  for (const Point& point : points_) {
    double sum = 0;
    for (const Vec& term : point.position)
      sum += std::abs(term.x) + std::abs(term.y) + std::abs(term.z);
    largest = std::max(largest, sum);
  }
  return 4 * std::numeric_limits<double>::epsilon() * largest;
}

}  // namespace reference::series
