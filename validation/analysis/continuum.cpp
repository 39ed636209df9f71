#include "analysis/continuum.hpp"

#include <algorithm>

namespace validation {
namespace {

using Edges = std::array<PreciseVector, 3>;

Edges edges_of(const Tetrahedron& corners, Continuum::State state) {
  const PreciseVector& origin = state[corners[0]].position;
  return {state[corners[1]].position - origin, state[corners[2]].position - origin,
          state[corners[3]].position - origin};
}

Precise determinant_of(const Edges& e) { return dot(e[0], cross(e[1], e[2])); }

using Ends = std::array<std::uint32_t, 2>;
constexpr std::array<Ends, 6> kCornerPairs{{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}};

Ends ends_of(const Tetrahedron& corners, const Ends& pair) {
  const auto [low, high] = std::minmax(corners[pair[0]], corners[pair[1]]);
  return {low, high};
}

std::vector<Ends> distinct_edges(const Mesh& mesh) {
  std::vector<Ends> all;
  all.reserve(kCornerPairs.size() * mesh.tetrahedra.size());
  for (const Tetrahedron& corners : mesh.tetrahedra) {
    for (const Ends& pair : kCornerPairs) all.push_back(ends_of(corners, pair));
  }
  std::sort(all.begin(), all.end());
  return {all.begin(), std::unique(all.begin(), all.end())};
}

}  // namespace

Continuum::Continuum(const Deformable& body, std::span<const Body> bodies)
    : masses_(body.mesh.nodes.size(), body.mass_per_particle.value_or(0)),
      mu_(body.youngs_modulus / (2 * (1 + body.poisson_ratio))),
      lambda_plus_mu_(mu_ / (1 - 2 * body.poisson_ratio)) {
  std::vector<ParticleState> rest;
  rest.reserve(masses_.size());
  for (std::size_t i = 0; i < masses_.size(); ++i) {
    rest.push_back({.position = precise(body.mesh.nodes[i])});
    const Pin* pin = body.pins.empty() ? nullptr : start_of(body, i).pin;
    pinned_.push_back(pin != nullptr && !(pin->body && bodies[*pin->body].is_dynamic()));
  }

  const std::vector<Ends> ends = distinct_edges(body.mesh);
  edges_.reserve(ends.size());
  for (const Ends& pair : ends) edges_.push_back({.ends = pair});
  const Precise density = body.density.value_or(0);
  elements_.reserve(body.mesh.tetrahedra.size());
  for (const Tetrahedron& corners : body.mesh.tetrahedra) add_element(corners, rest, density);
  rest_stretch_ = stretch(rest);
  for (const Precise& mass : masses_) total_mass_ += mass;
}

void Continuum::add_element(const Tetrahedron& corners, State rest, const Precise& density) {
  const Edges e = edges_of(corners, rest);
  // Each corner's gradient g, times the determinant.
  std::array<PreciseVector, 4> g{{{}, cross(e[1], e[2]), cross(e[2], e[0]), cross(e[0], e[1])}};
  g[0] = -(g[1] + g[2] + g[3]);
  elements_.push_back({corners, determinant_of(e)});
  const Precise six_volumes = abs(elements_.back().determinant);
  for (const Ends& pair : kCornerPairs) {
    const auto edge =
        std::lower_bound(edges_.begin(), edges_.end(), ends_of(corners, pair),
                         [](const Edge& known, const Ends& ends) { return known.ends < ends; });
    edge->weight -= dot(g[pair[0]], g[pair[1]]) / six_volumes;
  }
  const Precise quarter = density * six_volumes / 24;
  for (const std::uint32_t corner : corners) masses_[corner] += quarter;
}

// Σ 6 V |F|².
Precise Continuum::stretch(State state) const {
  Precise sum;
  for (const Edge& edge : edges_) {
    const PreciseVector span = state[edge.ends[1]].position - state[edge.ends[0]].position;
    sum += edge.weight * dot(span, span);
  }
  return sum;
}

Precise Continuum::mean(State state, PreciseVector ParticleState::*vector, std::size_t axis) const {
  Precise sum;
  for (std::size_t i = 0; i < state.size(); ++i) sum += masses_[i] * (state[i].*vector)[axis];
  return sum / total_mass_;
}

Precise Continuum::volume(State state) const {
  Precise sum;
  for (const Element& element : elements_) {
    const Precise determinant = determinant_of(edges_of(element.corners, state));
    sum += element.determinant < 0 ? -determinant : determinant;
  }
  return sum / 6;
}

Precise Continuum::elastic_energy(State state) const {
  const Precise one = 1;
  const Precise twice_mu = 2 * mu_;
  Precise sum = mu_ * (stretch(state) - rest_stretch_);
  for (const Element& element : elements_) {
    const Precise dilation =
        determinant_of(edges_of(element.corners, state)) / element.determinant - one;
    sum += abs(element.determinant) * dilation * (lambda_plus_mu_ * dilation - twice_mu);
  }
  return sum / 12;
}

}  // namespace validation
