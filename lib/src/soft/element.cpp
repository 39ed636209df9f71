#include "soft/element.hpp"

#include <string>

#include "arithmetic/lanes/memory.hpp"
#include "arithmetic/lanes/one_lane.hpp"
#include "arithmetic/scaled_vec.hpp"
#include "soft/edges.hpp"

namespace hooke::detail {
namespace {

/// A tetrahedron at rest, measured as the kernel will measure it.
struct Shape {
  std::array<i64, 10> edges;  // as Element::rest_edges
  std::array<Int3, 4> areas;
  int area_exponent;
  Scaled determinant;

  HOOKE_FLATTEN Shape(const Tetrahedron& corners, std::span<const Vec3> positions) {
    Guard<Portable> guard;
    const auto found = Edges<Portable>::of(
        [&](std::size_t corner) { return spread<Portable>(positions[corners[corner]]); }, guard);
    edges = integers_of(tabulate<10>(
        [&](std::size_t i) { return i < 9 ? found.e[i / 3][i % 3] : found.exponent; }));
    const Corners<Portable> c = found.areas();
    for (std::size_t a = 0; a < 4; ++a) {
      const auto [x, y, z] = integers_of(c[a]);
      areas[a] = {x, y, z};
    }
    area_exponent = static_cast<int>(found.area_exponent().raw);
    determinant = Scaled::of(dot(Int3{edges[0], edges[1], edges[2]}, areas[1]),
                             edge_exponent() + area_exponent);
  }

  [[nodiscard]] int edge_exponent() const { return static_cast<int>(edges[9]); }
};

}  // namespace

Scaled checked_determinant(const Tetrahedron& corners, std::span<const Vec3> positions,
                           std::size_t index) {
  const auto refusal = [index](const char* cause) {
    return std::invalid_argument("tetrahedron " + std::to_string(index) + cause);
  };
  for (const std::uint32_t corner : corners) {
    if (corner >= positions.size()) throw refusal(" names a particle that does not exist");
  }
  // Flat is lower than 2⁻⁴⁴ of its size, or than the few steps that rounding its corners can give.
  const Shape shape(corners, positions);
  const int size = shape.edge_exponent() + 62;
  if (abs(shape.determinant) < kOne.times_two_to(2 * size + std::max(size - 44, -60)))
    throw refusal(" is flat");
  return shape.determinant;
}

RestShape rest_shape(const Tetrahedron& corners, std::span<const Vec3> rest_positions) {
  const Shape shape(corners, rest_positions);
  RestShape rest{.volume = abs(shape.determinant) / 6};
  for (std::size_t a = 0; a < 3; ++a) {
    for (std::size_t i = 0; i < 3; ++i)
      rest.gradients[a][i] =
          Scaled::of(shape.areas[a + 1][i], shape.area_exponent) / shape.determinant;
  }
  return rest;
}

Material::Material(const DeformableConfig& config)
    : mu(Scaled(config.youngs_modulus) / (Scaled(1 + config.poisson_ratio) * 2)),
      lambda_over_mu(kOne / Scaled(1 - 2 * config.poisson_ratio)) {}

Element::Element(std::uint32_t number, const Tetrahedron& particles,
                 std::span<const Vec3> rest_positions, std::span<const Scaled> inverse_masses,
                 const Material& material, Scaled h, Use use)
    : corners(particles), index(number) {
  const Shape shape(corners, rest_positions);
  rest_edges = shape.edges;
  const Scaled inverse_determinant = kOne / shape.determinant;
  const Scaled inverse_square = inverse_determinant * inverse_determinant;
  const auto g = [&](std::size_t a, std::size_t b) {  // g_a·g_b, where g_a = c_a/D₀ at rest
    return Scaled::of(dot(shape.areas[a], shape.areas[b]), 2 * shape.area_exponent) *
           inverse_square;
  };

  // The scales are the finest at which no m_a, and no weighted sum, can leave its integer.
  Scaled widest_column;
  Scaled largest_weight;
  Scaled weighted_gradients;
  for (std::size_t a = 0; a < 4; ++a) {
    const Scaled w = inverse_masses[corners[a]];
    widest_column = std::max(widest_column, abs(g(1, a)) + abs(g(2, a)) + abs(g(3, a)));
    largest_weight = std::max(largest_weight, w);
    weighted_gradients += w * g(a, a);
  }
  const int gram_exponent = widest_column.exponent() + 2;
  const int weight_exponent = largest_weight.is_zero() ? 0 : largest_weight.exponent() + 2;
  const auto entry = [&](std::size_t a, std::size_t b) {
    return g(a, b).in_units_of(gram_exponent);
  };
  gram = {entry(1, 1), entry(1, 2), entry(1, 3),   entry(2, 2),
          entry(2, 3), entry(3, 3), gram_exponent, 0};

  const Scaled mu_volume = material.mu * abs(shape.determinant) / 6;
  const Scaled s = h * h / (kOne + h * h * mu_volume * weighted_gradients * 2);
  const Scaled stiffness = material.lambda_over_mu * inverse_square;
  slope = stiffness * (kOne - s * mu_volume * weighted_gradients);
  offset = (material.lambda_over_mu + kOne) * inverse_determinant;
  bulk = (s * mu_volume * stiffness).times_two_to(weight_exponent);
  const Scaled impulse_gain = -s * mu_volume / h;
  for (std::size_t a = 0; a < 4; ++a) {
    const Scaled w = inverse_masses[corners[a]];
    movable[a] = !w.is_zero();
    weights[a] = w.in_units_of(weight_exponent);
    gains[a] = impulse_gain * w;
  }
  if (use == Use::solving) return;
  corners = {0, 1, 2, 3};
  movable.fill(true);
  gains.fill(impulse_gain / h);
}

}  // namespace hooke::detail
