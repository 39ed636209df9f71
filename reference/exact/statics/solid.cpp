#include "exact/statics/solid.hpp"

#include <algorithm>
#include <map>

namespace reference::statics {

void Solid::for_each_mass(const auto& visit) const {
  for (std::size_t node = 0; node < point_masses_.size(); ++node)
    visit(node, node, point_masses_[node]);
  if (interpolation_.is_linear()) return;
  for (const Cell& cell : cells_) {
    for (std::size_t a = 0; a < cell.nodes.size(); ++a) {
      for (std::size_t b = 0; b < cell.nodes.size(); ++b)
        visit(cell.nodes[a], cell.nodes[b], cell.mass * Interpolation::consistent_mass(a, b));
    }
  }
}

void Solid::for_each_point(const auto& visit) const {
  const std::size_t points = interpolation_.points();
  std::size_t index = 0;
  for (const Cell& cell : cells_) {
    for (std::size_t i = 0; i < points; ++i) {
      visit(Point{cell, index++, cell.volume / static_cast<double>(points),
                  interpolation_.gradients(cell.gradients, i)});
    }
  }
}

Solid::Solid(const Model<Precise>& model, std::size_t index, const StaticsOptions& options,
             Layout& layout)
    : interpolation_{options.element} {
  const Deformable<Precise>& body = model.deformables[index];
  const auto exact = Material<Precise>::of(body.youngs_modulus, body.poisson_ratio);
  material_ = {exact.mu.to_double(), exact.lambda.to_double()};
  for (const Particle<Precise>& particle : body.particles) {
    const Particle<Precise>& first = body.particles.front();
    rest_.push_back(first.position + (particle.rest_position - first.rest_position));
    shape.displacements.push_back(in_double(particle.position - rest_.back()));
    blocks_.push_back(particle.pinned ? kHeld : layout.add({ModelPart::Kind::deformable, index}));
  }
  add_cells(body);
  if (!interpolation_.is_linear()) add_edge_nodes(body, options, index, layout);

  for (const Cell& cell : cells_) {
    std::vector<Index> clique;
    for (std::size_t a = 0; a < interpolation_.nodes(); ++a)
      clique.push_back(blocks_[cell.nodes[a]]);
    layout.couple(clique, std::ranges::count(clique, kHeld) > 0);
  }
  const Vector<double> gravity = in_double(model.settings.gravity);
  loads_.resize(blocks_.size());
  for_each_mass(
      [&](std::size_t node, std::size_t, double mass) { loads_[node] += mass * gravity; });
  for_each_point([&](const Point& point) {
    shape.swells.push_back(Strain{gradient(point, shape.displacements)}.swell);
  });
}

// A consistent mass needs a density. Where the particles' masses are given instead, each is shared
// among its tetrahedra by volume.
void Solid::add_cells(const Deformable<Precise>& body) {
  std::vector<double> volumes(body.particles.size());
  for (const Tetrahedron& corners : body.tetrahedra) {
    const Element<Precise> element(body, corners);
    Cell& cell = cells_.emplace_back(Cell{.volume = element.volume.to_double()});
    for (std::size_t a = 0; a < 4; ++a) {
      cell.nodes[a] = corners[a];
      cell.gradients[a] = in_double(element.gradients[a]);
      volumes[corners[a]] += cell.volume;
    }
  }
  for (const double volume : volumes) {
    point_masses_.push_back(body.density ? body.density->to_double() * volume / 4
                                         : body.mass_per_particle->to_double());
  }
  if (interpolation_.is_linear()) return;
  for (Cell& cell : cells_) {
    for (std::size_t a = 0; a < 4; ++a)
      cell.mass += point_masses_[cell.nodes[a]] * cell.volume / volumes[cell.nodes[a]];
  }
  for (std::size_t node = 0; node < volumes.size(); ++node) {
    if (volumes[node] > 0) point_masses_[node] = 0;
  }
}

void Solid::add_edge_nodes(const Deformable<Precise>& body, const StaticsOptions& options,
                           std::size_t index, Layout& layout) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
  for (Cell& cell : cells_) {
    for (std::size_t edge = 0; edge < kEdges.size(); ++edge) {
      const auto [a, b] = std::minmax(cell.nodes[kEdges[edge][0]], cell.nodes[kEdges[edge][1]]);
      const auto [middle, is_new] =
          middles.try_emplace({a, b}, static_cast<std::uint32_t>(blocks_.size()));
      cell.nodes[4 + edge] = middle->second;
      if (!is_new) continue;
      const bool is_pinned = options.pins_edge
                                 ? options.pins_edge(index, a, b)
                                 : body.particles[a].pinned && body.particles[b].pinned;
      blocks_.push_back(is_pinned ? kHeld : layout.add({ModelPart::Kind::deformable, index}));
      edges_.push_back({a, b});
      shape.displacements.push_back(0.5 * (shape.displacements[a] + shape.displacements[b]));
    }
  }
}

// The gradients sum to zero, so the first node's value may be taken from all, which rounds less.
Matrix<double> Solid::gradient(const Point& point, const std::vector<Vector<double>>& field) const {
  const auto& nodes = point.cell.nodes;
  Matrix<double> sum;
  for (std::size_t a = 1; a < interpolation_.nodes(); ++a)
    sum = sum + Matrix<double>::outer(field[nodes[a]] - field[nodes[0]], point.gradients[a]);
  return sum;
}

std::vector<Vector<double>> Solid::at_nodes(const Eigen::Ref<const Values>& v) const {
  std::vector<Vector<double>> field;
  field.reserve(blocks_.size());
  for (const Index block : blocks_) field.push_back(block_of(v, block));
  return field;
}

std::vector<Vector<double>> Solid::at_particles(const Eigen::Ref<const Values>& v) const {
  std::vector<Vector<double>> field = at_nodes(v);
  field.resize(rest_.size());
  return field;
}

void Solid::add_mass(Entries& entries) const {
  for_each_mass([&](std::size_t a, std::size_t b, double mass) {
    if (blocks_[a] == kHeld || blocks_[b] == kHeld) return;
    for (Index axis = 0; axis < 3; ++axis)
      entries.emplace_back(3 * blocks_[a] + axis, 3 * blocks_[b] + axis, mass);
  });
}

std::vector<Vector<double>> Solid::elastic_forces() const {
  std::vector<Vector<double>> forces(blocks_.size());
  for_each_point([&](const Point& point) {
    const Matrix<double> stress =
        point.volume * Strain{gradient(point, shape.displacements)}.stress(material_);
    for (std::size_t a = 0; a < interpolation_.nodes(); ++a)
      forces[point.cell.nodes[a]] -= stress * point.gradients[a];
  });
  return forces;
}

void Solid::add_to(System& system) const {
  const std::vector<Vector<double>> forces = elastic_forces();
  for (std::size_t node = 0; node < blocks_.size(); ++node) {
    system.add_force(blocks_[node], loads_[node]);
    system.add_force(blocks_[node], forces[node]);
  }
  for_each_point([&](const Point& point) {
    const Strain strain{gradient(point, shape.displacements)};
    const double pressure = material_.lambda * shape.swells[point.index];
    for (std::size_t b = 0; b < interpolation_.nodes(); ++b) {
      for (std::size_t a = 0; a < interpolation_.nodes(); ++a) {
        system.add_stiffness(blocks_[point.cell.nodes[a]], blocks_[point.cell.nodes[b]],
                             strain.tangent(material_, pressure, point.volume * point.gradients[a],
                                            point.gradients[b]));
      }
    }
  });
}

// A pinned neighbour's displacement is rounded too, so every node gets the largest.
void Solid::add_reach(Values& reach) const {
  double largest = 0;
  for (const Vector<double>& moved : shape.displacements) largest = std::max(largest, norm(moved));
  for (const Index block : blocks_) {
    if (block != kHeld) reach.segment<3>(3 * block) = reach.segment<3>(3 * block).cwiseMax(largest);
  }
}

double Solid::size_of(const Values& step) const {
  const std::vector<Vector<double>> field = at_nodes(step);
  double largest = 0;
  for_each_point([&](const Point& point) {
    const Matrix<double> change = gradient(point, field);
    largest = std::max(largest, contracted(change, change) / 2);
  });
  return std::sqrt(largest);
}

void Solid::move(const Values& step) {
  const std::vector<Vector<double>> field = at_nodes(step);
  for_each_point([&](const Point& point) {
    const Strain strain{gradient(point, shape.displacements)};
    shape.swells[point.index] = strain.swell + contracted(strain.cofactor, gradient(point, field));
  });
  for (std::size_t node = 0; node < field.size(); ++node) shape.displacements[node] += field[node];
}

std::vector<ParticleState<Precise>> Solid::particles() const {
  std::vector<ParticleState<Precise>> result;
  result.reserve(rest_.size());
  for (std::size_t i = 0; i < rest_.size(); ++i)
    result.push_back({.position = rest_[i] + in_precise(shape.displacements[i])});
  return result;
}

SolidAtRest Solid::report() const {
  SolidAtRest result{.pin_forces = std::vector<Vector<double>>(rest_.size())};
  double rounding = 0;
  for_each_point([&](const Point& point) {
    const Strain strain{gradient(point, shape.displacements)};
    result.strain_energy += point.volume * strain.energy(material_);
    result.volume += point.volume * (1 + strain.swell);
    result.gradients.push_back(strain.h);
    rounding += point.volume * material_.mu * (0x1p-50 * contracted(strain.h, strain.h) + 0x1p-90);
  });
  if (std::abs(result.strain_energy) <= rounding) result.strain_energy = 0;

  const std::vector<Vector<double>> forces = elastic_forces();
  for (std::size_t node = 0; node < blocks_.size(); ++node) {
    if (blocks_[node] != kHeld) continue;
    const Vector<double> support = -(forces[node] + loads_[node]);
    if (node < rest_.size()) {
      result.pin_forces[node] += support;
    } else {
      for (const std::uint32_t end : edges_[node - rest_.size()])
        result.pin_forces[end] += 0.5 * support;
    }
  }
  return result;
}

}  // namespace reference::statics
