#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "collocation/stage_system.hpp"

namespace reference {

using Mass = std::array<Six, 6>;

inline Mass own_mass(const Skeleton& skeleton, std::size_t body) {
  Mass mass{};
  for (std::size_t i = 0; i < 6; ++i) mass[i][i] = skeleton.masses[body][i];
  return mass;
}

/// A body's mass with what its hard rows make it drag along: a lower bound on the island's kinetic
/// energy when that body moves. What a static body forbids counts as very heavy.
class HeldMasses {
 public:
  /// Both must outlive it.
  HeldMasses(const Skeleton& skeleton, const Tangent& tangent)
      : skeleton_(skeleton), tangent_(tangent), links_on_(skeleton.masses.size()) {
    for (const Link& link : skeleton.links) {
      for (const std::size_t body : link.bodies) {
        if (body < links_on_.size()) links_on_[body].push_back(&link);
      }
    }
  }

  const Mass& of(std::size_t body) {
    const auto [entry, is_new] = known_.try_emplace(body);
    if (is_new) entry->second = held(body, nullptr, kLongestChain);
    return entry->second;
  }

 private:
  static constexpr int kLongestChain = 6;  // as between the six joints of a floating base

  // It looks past a neighbour only along a chain, so that the work stays small.
  [[nodiscard]] Mass held(std::size_t body, const Link* except, int depth) const {
    Mass mass = own_mass(skeleton_, body);
    if (except != nullptr && (depth == 0 || links_on_[body].size() != 2)) return mass;
    for (const Link* link : links_on_[body]) {
      if (link != except) add_dragged(*link, link->bodies[0] == body ? 0 : 1, depth, mass);
    }
    return mass;
  }

  // Each row is made orthogonal to those before it, in the mobility of the other body.
  void add_dragged(const Link& link, std::size_t end, int depth, Mass& mass) const {
    const std::size_t body = link.bodies[end];
    const std::size_t other = link.bodies[1 - end];
    const Mass own = own_mass(skeleton_, body);
    const bool is_dynamic = other < links_on_.size();
    const Mass dragged = is_dynamic ? held(other, &link, depth - 1) : Mass{};
    std::vector<std::array<Six, 2>> done;
    for (std::size_t row = link.first; row < link.end; ++row) {
      const RowTangent& tangent = tangent_.rows[row];
      if (!tangent.holds || tangent.force != 0) continue;
      Six here = tangent.jacobian[end];
      Six there = is_dynamic ? over_root(dragged, other, tangent.jacobian[1 - end]) : Six{};
      const Six alone = over_root(own, body, here);
      for (const auto& [here_before, there_before] : done) {
        const double share = product(there, there_before);
        for (std::size_t c = 0; c < 6; ++c) {
          here[c] -= share * here_before[c];
          there[c] -= share * there_before[c];
        }
      }
      const double size = std::sqrt(product(there, there) + 1e-12 * product(alone, alone));
      if (!(size > 0)) continue;
      for (std::size_t c = 0; c < 6; ++c) {
        here[c] /= size;
        there[c] /= size;
      }
      for (std::size_t c = 0; c < 36; ++c) mass[c / 6][c % 6] += here[c / 6] * here[c % 6];
      done.push_back({here, there});
    }
  }

  /// L⁻¹ v, where L Lᵀ is a mass of that body. No pivot can be under the body's own.
  [[nodiscard]] Six over_root(Mass mass, std::size_t body, Six v) const {
    const std::size_t n = skeleton_.freedoms(body);
    Six result{};
    for (std::size_t k = 0; k < n; ++k) {
      const double pivot = std::max(mass[k][k], skeleton_.masses[body][k]);
      result[k] = v[k] / std::sqrt(pivot);
      for (std::size_t i = k + 1; i < n; ++i) {
        v[i] -= mass[i][k] * v[k] / pivot;
        for (std::size_t j = k + 1; j < n; ++j) mass[i][j] -= mass[i][k] * mass[k][j] / pivot;
      }
    }
    return result;
  }

  static double product(const Six& a, const Six& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  }

  const Skeleton& skeleton_;
  const Tangent& tangent_;
  std::vector<std::vector<const Link*>> links_on_;
  std::map<std::size_t, Mass> known_;
};

}  // namespace reference
