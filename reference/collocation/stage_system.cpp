#include "collocation/stage_system.hpp"

#include <algorithm>
#include <utility>

namespace reference {
namespace {

BlockLu blocks_for(const Skeleton& skeleton, std::size_t stages) {
  const std::size_t bodies = skeleton.masses.size();
  std::vector<std::size_t> sizes;
  std::vector<BlockLu::Edge> edges = skeleton.pairs;
  for (std::size_t i = 0; i < bodies; ++i) sizes.push_back(stages * skeleton.width(i));
  for (const Link& link : skeleton.links) {
    for (const std::size_t body : link.bodies) {
      if (body < bodies && link.end > link.first) edges.push_back({body, sizes.size()});
    }
    if (std::ranges::max(link.bodies) < bodies) edges.push_back(link.bodies);
    sizes.push_back(stages * (link.end - link.first));
  }
  return {sizes, edges, bodies};
}

}  // namespace

Table<double> square_of(const Table<double>& a) {
  Table<double> squared(a.size(), std::vector<double>(a.size()));
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < a.size(); ++j) {
      for (std::size_t k = 0; k < a.size(); ++k) squared[i][j] += a[i][k] * a[k][j];
    }
  }
  return squared;
}

StageSystem::StageSystem(const Skeleton& skeleton, Table<double> a, Table<double> inverse)
    : lu(blocks_for(skeleton, a.size())),
      skeleton_(skeleton),
      a_(std::move(a)),
      inverse_(std::move(inverse)),
      squared_(square_of(a_)),
      spin_maps_(skeleton.masses.size()) {
  for (std::size_t i = 0; i < skeleton.links.size(); ++i) {
    const Link& link = skeleton.links[i];
    for (std::size_t row = link.first; row < link.end; ++row)
      row_indices_.push_back(lu.offset(skeleton.masses.size() + i) + (row - link.first) * stages());
  }
}

// With δQ_k = ½ Q_k p_k, the spin W_j changes by Σ (A⁻¹_jk / h) Q_j⁻¹ Q_k p_k − ½ p_j W_j.
void StageSystem::map_spins(std::size_t body) {
  spin_maps_[body].resize(stages() * stages());
  for (std::size_t j = 0; j < stages(); ++j) {
    const auto& [q, spin] = at_[j]->turnings[body];
    for (std::size_t k = 0; k < stages(); ++k) {
      const double factor = inverse_[j][k] / h_ / (q.w * q.w + squared_norm(q.vec));
      const Quaternion<double> between = conjugate(q) * at_[k]->turnings[body].orientation;
      SpinMap& map = spin_maps_[body][j * stages() + k];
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
void StageSystem::add_rate(double* row, std::size_t body, std::size_t stage, std::size_t index,
                           double factor) {
  if (factor == 0) return;
  const std::size_t width = skeleton_.width(body);
  for (std::size_t k = 0; k < stages(); ++k, row += width) {
    if (index < 3) {
      row[index] += factor / h_ * inverse_[stage][k];
      continue;
    }
    const std::array<double, 4>& map = spin_maps_[body][stage * stages() + k][index - 3];
    for (std::size_t i = 0; i < 4; ++i) row[3 + i] += factor * map[i];
  }
}

void StageSystem::add_inertia(std::size_t body) {
  const Six& masses = skeleton_.masses[body];
  const std::size_t width = skeleton_.width(body);
  const BlockLu::Block block = lu.block(body, body);
  if (width > 3) map_spins(body);
  for (std::size_t i = 0; i < stages(); ++i) {
    for (std::size_t r = 0; r < skeleton_.freedoms(body); ++r) {
      for (std::size_t j = 0; j < stages(); ++j)
        add_rate(block.row(i * width + r), body, j, r, masses[r] * inverse_[i][j] / h_);
    }
    if (width > 3) add_rate(block.row(i * width + 6), body, i, 6, 1);
  }
}

void StageSystem::add_forces(std::size_t stage) {
  for (const ForceTangent& force : at_[stage]->tangent.forces) {
    const BlockLu::Block block = lu.block(force.on, force.by);
    for (std::size_t r = 0; r < skeleton_.freedoms(force.on); ++r) {
      double* row = block.row(stage * skeleton_.width(force.on) + r);
      for (std::size_t c = 0; c < skeleton_.freedoms(force.by); ++c) {
        row[stage * skeleton_.width(force.by) + c] -= force.pose[r][c];
        add_rate(row, force.by, stage, c, -force.velocity[r][c]);
      }
    }
  }
}

void StageSystem::add_row_at(std::size_t link, std::size_t row, std::size_t stage) {
  const std::size_t node = skeleton_.masses.size() + link;
  const std::size_t place = row_indices_[row] - lu.offset(node) + stage;
  const RowTangent& tangent = at_[stage]->tangent.rows[row];
  for (std::size_t end = 0; end < 2; ++end) {
    const std::size_t body = skeleton_.links[link].bodies[end];
    if (body >= skeleton_.masses.size()) continue;
    const std::size_t first = stage * skeleton_.width(body);
    const BlockLu::Block on_body = lu.block(body, node);
    double* equation = lu.block(node, body).row(place);
    for (std::size_t c = 0; c < skeleton_.freedoms(body); ++c) {
      const double j = tangent.jacobian[end][c];
      on_body.row(first + c)[place] = -j;
      equation[first + c] += tangent.pose[end][c];
      add_rate(equation, body, stage, c, tangent.rate * j);
    }
  }
}

// A hard row gives δ times what its own force would do to it: h² A² w λ, or a motor h A w λ.
void StageSystem::add_rows(std::size_t link, const std::vector<double>& compliances) {
  if (skeleton_.links[link].first == skeleton_.links[link].end) return;
  const std::size_t node = skeleton_.masses.size() + link;
  const BlockLu::Block block = lu.block(node, node);
  for (std::size_t row = skeleton_.links[link].first; row < skeleton_.links[link].end; ++row) {
    const std::size_t first = row_indices_[row] - lu.offset(node);
    for (std::size_t i = 0; i < stages(); ++i) {
      const RowTangent& tangent = at_[i]->tangent.rows[row];
      if (tangent.holds) add_row_at(link, row, i);
      double* equation = block.row(first + i) + first;
      for (std::size_t j = 0; j < stages(); ++j)
        equation[j] = compliances[row] * h_ * (tangent.rate == 0 ? h_ * squared_[i][j] : a_[i][j]);
      equation[i] += tangent.holds ? tangent.force : 1;
    }
  }
}

bool StageSystem::factorise(double h, const std::vector<const Linearised*>& stages,
                            const std::vector<double>& compliances) {
  h_ = h;
  at_ = stages;
  lu.clear();
  for (std::size_t body = 0; body < skeleton_.masses.size(); ++body) add_inertia(body);
  for (std::size_t stage = 0; stage < stages.size(); ++stage) add_forces(stage);
  for (std::size_t link = 0; link < skeleton_.links.size(); ++link) add_rows(link, compliances);
  return lu.factorise();
}

}  // namespace reference
