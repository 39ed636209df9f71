#include "exact/statics/solid.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>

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

// Calls `visit(a, b, −∂f_a/∂u_b)`, for each part of the stiffness.
void Solid::for_each_stiffness(const auto& visit) const {
  for_each_point([&](const Point& point) {
    const Tangent tangent = tangent_at(point);
    for (std::size_t b = 0; b < interpolation_.nodes(); ++b) {
      for (std::size_t a = 0; a < interpolation_.nodes(); ++a) {
        visit(point.cell.nodes[a], point.cell.nodes[b],
              tangent(point.volume * point.gradients[a], point.gradients[b]));
      }
    }
  });
  for (const PressedFace& face : faces_) face.for_each_stiffness(nodes_.displacements, visit);
}

Solid::Solid(const Model<Precise>& model, std::size_t index, const StaticsOptions& options,
             const Mechanism& mechanism, Layout& layout)
    : interpolation_{options.element}, nodes_(model, index, mechanism, layout) {
  const Deformable<Precise>& body = model.deformables[index];
  const auto exact = Material<Precise>::of(body.youngs_modulus, body.poisson_ratio);
  material_ = {exact.mu.to_double(), exact.lambda.to_double()};
  const std::vector<double> masses = add_cells(body);
  const Middles middles = add_middles(options, index, layout);
  for (const Cell& cell : cells_)
    nodes_.couple(std::span(cell.nodes).first(interpolation_.nodes()), layout);
  for_each_point([&](const Point& point) {
    stresses_.push_back({material_.lambda * Strain{gradient(point, nodes_.displacements)}.swell});
  });

  loads_.resize(nodes_.size());
  Field accelerations(masses.size(), in_double(model.settings.gravity));
  for (const SoftLoad<Precise>& load : model.soft_loads) {
    if (load.deformable != index) continue;
    const Precise scale = mechanism.steady_value(load.curve);
    for (const Triangle& corners : load.faces) {
      faces_.push_back(face_of(corners, middles));
      faces_.back().pressure = (scale * load.pressure).to_double();
      nodes_.couple(faces_.back().nodes, layout);
    }
    const Vector<double> force = in_double(scale * load.force);
    std::vector<double> shares(masses.size());
    for (const auto& [particle, share] : load.shares) shares[particle] += share.to_double();
    if (add_traction(force, shares, body.surface_triangles, middles)) continue;
    for (std::size_t i = 0; i < masses.size(); ++i) {
      if (shares[i] != 0) accelerations[i] += shares[i] / masses[i] * force;
    }
  }
  add_weight(std::move(accelerations), middles);
}

// A consistent mass needs a density. Where the particles' masses are given instead, each is shared
// among its tetrahedra by volume.
std::vector<double> Solid::add_cells(const Deformable<Precise>& body) {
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
  std::vector<double> lumped = point_masses_;
  if (interpolation_.is_linear()) return lumped;
  for (Cell& cell : cells_) {
    for (std::size_t a = 0; a < 4; ++a)
      cell.mass += point_masses_[cell.nodes[a]] * cell.volume / volumes[cell.nodes[a]];
  }
  for (std::size_t node = 0; node < volumes.size(); ++node) {
    if (volumes[node] > 0) point_masses_[node] = 0;
  }
  return lumped;
}

Solid::Middles Solid::add_middles(const StaticsOptions& options, std::size_t index,
                                  Layout& layout) {
  Middles middles;
  for (Cell& cell : cells_) {
    for (std::size_t edge = 0; 4 + edge < interpolation_.nodes(); ++edge) {
      const auto [a, b] = std::minmax(cell.nodes[kEdges[edge][0]], cell.nodes[kEdges[edge][1]]);
      const auto [middle, is_new] =
          middles.try_emplace({a, b}, static_cast<std::uint32_t>(nodes_.size()));
      cell.nodes[4 + edge] = middle->second;
      if (!is_new) continue;
      const bool has_a_pin = nodes_.is_pinned(a) || nodes_.is_pinned(b);
      const bool is_pinned = options.pins_edge ? has_a_pin && options.pins_edge(index, a, b)
                                               : nodes_.is_pinned(a) && nodes_.is_pinned(b);
      nodes_.add_middle(a, b, is_pinned, layout);
    }
  }
  return middles;
}

PressedFace Solid::face_of(const Triangle& corners, const Middles& middles) const {
  const auto edge = [&](std::size_t a) {
    return in_double(nodes_.rest(corners[a]) - nodes_.rest(corners[0]));
  };
  PressedFace face{{corners.begin(), corners.end()}, {edge(1), edge(2)}};
  for (std::size_t a = 0; a < 3 && !interpolation_.is_linear(); ++a) {
    const auto middle = middles.find(std::minmax(corners[a], corners[(a + 1) % 3]));
    if (middle == middles.end()) throw std::invalid_argument("a loaded face is no tetrahedron's");
    face.nodes.push_back(middle->second);
  }
  return face;
}

// Shares that go by area are an even traction, which a six-node face takes at its middles alone. On
// its corners it would dent the face. Returns whether the shares are such.
bool Solid::add_traction(const Vector<double>& force, const std::vector<double>& shares,
                         const std::vector<Triangle>& surface, const Middles& middles) {
  if (interpolation_.is_linear()) return false;
  std::vector<double> areas(nodes_.size());
  double total = 0;
  for (const Triangle& corners : surface) {
    if (std::ranges::any_of(corners, [&](std::uint32_t i) { return shares[i] == 0; })) continue;
    const PressedFace face = face_of(corners, middles);
    const double area = norm(cross(face.rest_edges[0], face.rest_edges[1]));
    for (const std::uint32_t node : face.nodes) areas[node] += area / 3;
    total += area;
  }
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (total == 0 || std::abs(areas[i] / total - shares[i]) > 1e-9 * shares[i]) return false;
  }
  for (std::size_t i = shares.size(); i < areas.size(); ++i) loads_[i] += areas[i] / total * force;
  return true;
}

// Gravity, and any force that goes by mass, is an acceleration that is linear in each tetrahedron.
void Solid::add_weight(Field accelerations, const Middles& middles) {
  accelerations.resize(nodes_.size());
  for (const auto& [ends, middle] : middles)
    accelerations[middle] = 0.5 * (accelerations[ends.first] + accelerations[ends.second]);
  for_each_mass(
      [&](std::size_t a, std::size_t b, double mass) { loads_[a] += mass * accelerations[b]; });
}

void Solid::restore(const Shape& shape) {
  nodes_.displacements = shape.displacements;
  stresses_ = shape.stresses;
}

// The gradients sum to zero, so the first node's value may be taken from all, which rounds less.
Matrix<double> Solid::gradient(const Point& point, const Field& field) const {
  const auto& nodes = point.cell.nodes;
  Matrix<double> sum;
  for (std::size_t a = 1; a < interpolation_.nodes(); ++a)
    sum = sum + Matrix<double>::outer(field[nodes[a]] - field[nodes[0]], point.gradients[a]);
  return sum;
}

Tangent Solid::tangent_at(const Point& point) const {
  return {Strain{gradient(point, nodes_.displacements)}, material_, stresses_[point.index]};
}

void Solid::add_mass(bool of_free_nodes, Entries& entries) const {
  if (!of_free_nodes && !nodes_.are_led()) return;
  for_each_mass([&](std::size_t a, std::size_t b, double mass) {
    if ((nodes_.is_free(a) && nodes_.is_free(b)) != of_free_nodes) return;
    nodes_.spread(a, b, mass * Matrix<double>::identity(),
                  [&](Index row, Index column, const Matrix<double>& value) {
                    for (Index i = 0; i < 3; ++i) {
                      const Vector<double>& line = i == 0 ? value.x : i == 1 ? value.y : value.z;
                      for (Index j = 0; j < 3; ++j) {
                        if (line[j] != 0)
                          entries.emplace_back(3 * row + i, 3 * column + j, line[j]);
                      }
                    }
                  });
  });
}

Field Solid::forces(bool as_foreseen) const {
  Field sum = loads_;
  for (const PressedFace& face : faces_) face.add_forces(nodes_.displacements, sum);
  for_each_point([&](const Point& point) {
    const Matrix<double> h = gradient(point, nodes_.displacements);
    const std::optional<Matrix<double>>& second = stresses_[point.index].second;
    const Matrix<double> stress =
        point.volume *
        (as_foreseen && second ? *second + h * *second : Strain{h}.stress(material_));
    for (std::size_t a = 0; a < interpolation_.nodes(); ++a)
      sum[point.cell.nodes[a]] -= stress * point.gradients[a];
  });
  return sum;
}

void Solid::add_to(System& system) const {
  const Field sum = forces();
  for (std::size_t node = 0; node < sum.size(); ++node) {
    // Apart, so that the sizes of both count.
    nodes_.add_force(node, loads_[node], system);
    nodes_.add_force(node, sum[node] - loads_[node], system);
  }
  const Field foreseen = nodes_.are_led() ? forces(/*as_foreseen=*/true) : Field();
  for (std::size_t node = 0; node < foreseen.size(); ++node)
    nodes_.add_leverage(node, foreseen[node], system);
  for_each_stiffness([&](std::size_t a, std::size_t b, const Matrix<double>& part) {
    nodes_.spread(a, b, part, [&](Index row, Index column, const Matrix<double>& value) {
      system.add_stiffness(row, column, value);
    });
  });
}

void Solid::add_foreseen_excess(System& system) const {
  const Field actual = forces();
  const Field foreseen = forces(/*as_foreseen=*/true);
  for (std::size_t node = 0; node < actual.size(); ++node)
    nodes_.add_force(node, foreseen[node] - actual[node], system);
}

void Solid::add_response(const Field& motion, System& system) const {
  Field sum(nodes_.size());
  for_each_stiffness([&](std::size_t a, std::size_t b, const Matrix<double>& part) {
    sum[a] -= part * motion[b];
  });
  for (std::size_t node = 0; node < sum.size(); ++node) nodes_.add_force(node, sum[node], system);
}

double Solid::size_of(const Field& motion) const {
  double largest = 0;
  for_each_point([&](const Point& point) {
    const Matrix<double> change = gradient(point, motion);
    largest = std::max(largest, contracted(change, change) / 2);
  });
  return std::sqrt(largest);
}

void Solid::move(const Field& motion) {
  for_each_point([&](const Point& point) {
    stresses_[point.index] = tangent_at(point).after(gradient(point, motion));
  });
  for (std::size_t node = 0; node < motion.size(); ++node)
    nodes_.displacements[node] += motion[node];
}

void Solid::follow_pins() {
  const Field lags = nodes_.lags();
  for (std::size_t node = 0; node < lags.size(); ++node) nodes_.displacements[node] += lags[node];
}

SolidAtRest Solid::report(std::vector<PinState<Precise>>& pins) const {
  SolidAtRest result;
  double rounding = 0;
  for_each_point([&](const Point& point) {
    const Strain strain{gradient(point, nodes_.displacements)};
    result.strain_energy += point.volume * strain.energy(material_);
    result.volume += point.volume * (1 + strain.swell);
    result.gradients.push_back(strain.h);
    rounding += point.volume * material_.mu * (0x1p-50 * contracted(strain.h, strain.h) + 0x1p-90);
  });
  if (std::abs(result.strain_energy) <= rounding) result.strain_energy = 0;
  nodes_.report(forces(), pins);
  return result;
}

}  // namespace reference::statics
