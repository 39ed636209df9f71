#include "collocation/stage_matrix.hpp"

#include <algorithm>
#include <cmath>

namespace reference {
namespace {

BlockLu blocks_for(const Skeleton& skeleton, std::size_t stages) {
  const std::size_t bodies = skeleton.masses.size();
  std::vector<std::size_t> sizes;
  std::vector<BlockLu::Edge> edges = skeleton.pairs;
  for (std::size_t i = 0; i < bodies; ++i) sizes.push_back(stages * skeleton.width(i));
  for (const Link& link : skeleton.links) {
    for (const std::size_t body : link.bodies) {
      if (body < bodies) edges.push_back({body, sizes.size()});
    }
    if (std::ranges::max(link.bodies) < bodies) edges.push_back(link.bodies);
    sizes.push_back(stages * (link.end - link.first));
  }
  return {sizes, edges, bodies};
}

std::size_t freedoms_of(const Six& masses) { return masses[3] > 0 ? 6 : 3; }

/// Whether rate² M + K is positive definite, for the symmetric part K of a law's own stiffness.
bool outweighs(double rate, const Six& masses, const ForceTangent& force) {
  const std::size_t n = freedoms_of(masses);
  std::array<Six, 6> a{};
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) a[i][j] = -(force.pose[i][j] + force.pose[j][i]) / 2;
    a[i][i] += rate * rate * masses[i];
  }
  for (std::size_t k = 0; k < n; ++k) {
    if (a[k][k] <= 0) return false;
    for (std::size_t i = k + 1; i < n; ++i) {
      for (std::size_t j = k + 1; j < n; ++j) a[i][j] -= a[i][k] * a[k][j] / a[k][k];
    }
  }
  return true;
}

}  // namespace

StageMatrix::StageMatrix(const Skeleton& skeleton, std::size_t stages)
    : tangents(stages),
      turnings(skeleton.masses.size(), std::vector<Turning>(stages)),
      skeleton_(skeleton),
      tableau_(Tableau<double>::of(stages)),
      stages_(stages),
      squared_(stages, std::vector<double>(stages)),
      lu_(blocks_for(skeleton, stages)),
      spin_maps_(skeleton.masses.size()),
      inverse_masses_(skeleton.rows),
      compliances_(skeleton.rows) {
  for (std::size_t i = 0; i < stages; ++i) {
    for (std::size_t j = 0; j < stages; ++j) {
      for (std::size_t k = 0; k < stages; ++k)
        squared_[i][j] += tableau_.a[i][k] * tableau_.a[k][j];
    }
  }
  for (std::size_t i = 0; i < skeleton.links.size(); ++i) {
    const Link& link = skeleton.links[i];
    for (std::size_t row = link.first; row < link.end; ++row)
      row_indices_.push_back(lu_.offset(skeleton.masses.size() + i) + (row - link.first) * stages);
  }
}

// With δQ_k = ½ Q_k p_k, the spin W_j changes by Σ (A⁻¹_jk / h) Q_j⁻¹ Q_k p_k − ½ p_j W_j.
void StageMatrix::map_spins(std::size_t body) {
  spin_maps_[body].resize(stages_ * stages_);
  for (std::size_t j = 0; j < stages_; ++j) {
    const auto& [q, spin] = turnings[body][j];
    for (std::size_t k = 0; k < stages_; ++k) {
      const double factor = tableau_.inverse[j][k] / h_ / (q.w * q.w + squared_norm(q.vec));
      const Quaternion<double> between = conjugate(q) * turnings[body][k].orientation;
      SpinMap& map = spin_maps_[body][j * stages_ + k];
      for (std::size_t i = 0; i < 4; ++i) {
        const auto p =
            i < 3 ? Quaternion<double>{0, Vector<double>::unit(i)} : Quaternion<double>{};
        const Quaternion<double> left = between * p;
        const Quaternion<double> right = j == k ? p * spin : Quaternion<double>{0, {}};
        for (std::size_t r = 0; r < 3; ++r) map[r][i] = factor * left.vec[r] - right.vec[r] / 2;
        map[3][i] = factor * left.w - right.w / 2;
      }
    }
  }
}

// Adds to a row, within a body's columns, `factor` times the change in one of its velocities.
void StageMatrix::add_rate(double* row, std::size_t body, std::size_t stage, std::size_t index,
                           double factor) {
  if (factor == 0) return;
  const std::size_t width = skeleton_.width(body);
  for (std::size_t k = 0; k < stages_; ++k, row += width) {
    if (index < 3) {
      row[index] += factor / h_ * tableau_.inverse[stage][k];
      continue;
    }
    const std::array<double, 4>& map = spin_maps_[body][stage * stages_ + k][index - 3];
    for (std::size_t i = 0; i < 4; ++i) row[3 + i] += factor * map[i];
  }
}

void StageMatrix::add_inertia(std::size_t body) {
  const Six& masses = skeleton_.masses[body];
  const std::size_t width = skeleton_.width(body);
  const BlockLu::Block block = lu_.block(body, body);
  if (width > 3) map_spins(body);
  for (std::size_t i = 0; i < stages_; ++i) {
    for (std::size_t r = 0; r < freedoms_of(masses); ++r) {
      for (std::size_t j = 0; j < stages_; ++j)
        add_rate(block.row(i * width + r), body, j, r, masses[r] * tableau_.inverse[i][j] / h_);
    }
    if (width > 3) add_rate(block.row(i * width + 6), body, i, 6, 1);
  }
}

void StageMatrix::add_forces(std::size_t stage) {
  for (const ForceTangent& force : tangents[stage].forces) {
    const BlockLu::Block block = lu_.block(force.on, force.by);
    for (std::size_t r = 0; r < freedoms_of(skeleton_.masses[force.on]); ++r) {
      double* row = block.row(stage * skeleton_.width(force.on) + r);
      for (std::size_t c = 0; c < freedoms_of(skeleton_.masses[force.by]); ++c) {
        row[stage * skeleton_.width(force.by) + c] -= force.pose[r][c];
        add_rate(row, force.by, stage, c, -force.velocity[r][c]);
      }
    }
  }
}

void StageMatrix::add_row_at(std::size_t link, std::size_t row, std::size_t stage) {
  const std::size_t node = skeleton_.masses.size() + link;
  const std::size_t place = row_indices_[row] - lu_.offset(node) + stage;
  const RowTangent& tangent = tangents[stage].rows[row];
  inverse_masses_[row] = 0;
  for (std::size_t end = 0; end < 2; ++end) {
    const std::size_t body = skeleton_.links[link].bodies[end];
    if (body >= skeleton_.masses.size()) continue;
    const std::size_t first = stage * skeleton_.width(body);
    const BlockLu::Block on_body = lu_.block(body, node);
    double* equation = lu_.block(node, body).row(place);
    for (std::size_t c = 0; c < freedoms_of(skeleton_.masses[body]); ++c) {
      const double j = tangent.jacobian[end][c];
      on_body.row(first + c)[place] = -j;
      equation[first + c] += tangent.pose[end][c];
      add_rate(equation, body, stage, c, tangent.rate * j);
      inverse_masses_[row] += j * j / skeleton_.masses[body][c];
    }
  }
}

// A hard row gives δ times what its own force would do to it: h² A² w λ, or a motor h A w λ.
void StageMatrix::add_rows(std::size_t link, const std::vector<double>& softness) {
  const std::size_t node = skeleton_.masses.size() + link;
  const BlockLu::Block block = lu_.block(node, node);
  for (std::size_t row = skeleton_.links[link].first; row < skeleton_.links[link].end; ++row) {
    const std::size_t first = row_indices_[row] - lu_.offset(node);
    const RowTangent& last = tangents.back().rows[row];
    for (std::size_t i = 0; last.holds && i < stages_; ++i) add_row_at(link, row, i);
    const bool is_hard = last.holds && last.force == 0;
    compliances_[row] = is_hard ? softness[row] * inverse_masses_[row] * h_ * h_ : 0;
    for (std::size_t i = 0; i < stages_; ++i) {
      double* equation = block.row(first + i) + first;
      equation[i] = last.holds ? tangents[i].rows[row].force : 1;
      for (std::size_t j = 0; is_hard && j < stages_; ++j)
        equation[j] = compliances_[row] * (last.rate == 0 ? squared_[i][j] : tableau_.a[i][j] / h_);
    }
  }
}

bool StageMatrix::factorise(double h, const std::vector<double>& softness) {
  h_ = h;
  lu_.clear();
  for (std::size_t body = 0; body < skeleton_.masses.size(); ++body) add_inertia(body);
  for (std::size_t stage = 0; stage < stages_; ++stage) add_forces(stage);
  for (std::size_t link = 0; link < skeleton_.links.size(); ++link) add_rows(link, softness);
  return lu_.factorise();
}

double StageMatrix::give(std::size_t row, const std::vector<double>& solution) const {
  double largest = 0;
  for (const std::vector<double>& weights : squared_) {
    double sum = 0;
    for (std::size_t j = 0; j < stages_; ++j) sum += weights[j] * solution[row_indices_[row] + j];
    largest = std::max(largest, std::abs(sum));
  }
  return compliances_[row] * largest;
}

double StageMatrix::toppling_rate(double least) const {
  double rate = least;
  for (const ForceTangent& force : tangents.back().forces) {
    while (force.on == force.by && !outweighs(rate, skeleton_.masses[force.on], force))
      rate *= 1.25;
  }
  return rate > least ? rate : 0;
}

double StageMatrix::pace() const {
  std::vector<Six> stiffness(skeleton_.masses.size());
  std::vector<Six> damping(skeleton_.masses.size());
  for (const ForceTangent& force : tangents.back().forces) {
    for (std::size_t c = 0; force.on == force.by && c < 6; ++c) {
      stiffness[force.on][c] -= force.pose[c][c];
      damping[force.on][c] -= force.velocity[c][c];
    }
  }
  for (const Link& link : skeleton_.links) {
    for (std::size_t row = link.first; row < link.end; ++row) {
      const RowTangent& spring = tangents.back().rows[row];
      for (std::size_t end = 0; spring.force > 0 && end < 2; ++end) {
        const std::size_t body = link.bodies[end];
        for (std::size_t c = 0; body < stiffness.size() && c < 6; ++c) {
          const double j = spring.jacobian[end][c];
          stiffness[body][c] += j * spring.pose[end][c] / spring.force;
          damping[body][c] += j * j * spring.rate / spring.force;
        }
      }
    }
  }
  double fastest = 0;
  for (std::size_t body = 0; body < stiffness.size(); ++body) {
    const Six& masses = skeleton_.masses[body];
    for (std::size_t c = 0; c < freedoms_of(masses); ++c) {
      fastest = std::max({fastest, std::sqrt(std::abs(stiffness[body][c]) / masses[c]),
                          std::abs(damping[body][c]) / masses[c]});
    }
  }
  return fastest;
}

}  // namespace reference
