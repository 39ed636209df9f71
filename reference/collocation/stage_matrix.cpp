#include "collocation/stage_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <optional>

#include "collocation/held_mass.hpp"

namespace reference {
namespace {

/// Whether rate² M + K is positive definite, for the symmetric part K of a law's own stiffness.
bool outweighs(double rate, const Mass& mass, std::size_t n, const ForceTangent& force) {
  Mass a{};
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j)
      a[i][j] = rate * rate * mass[i][j] - (force.pose[i][j] + force.pose[j][i]) / 2;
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
    : at(stages, {.turnings = std::vector<Turning>(skeleton.masses.size())}),
      skeleton_(skeleton),
      tableau_(Tableau<double>::of(stages)),
      squared_(square_of(tableau_.a)),
      firsts_{0},
      inverse_masses_(skeleton.rows),
      compliances_(skeleton.rows) {
  for (std::size_t body = 0; body < skeleton.masses.size(); ++body)
    firsts_.push_back(firsts_.back() + stages * skeleton.width(body));
}

void StageMatrix::set_decoupled(bool is_decoupled) {
  if (is_decoupled == is_decoupled_) return;
  is_decoupled_ = is_decoupled;
  past_work_ = work();
  systems_.clear();
  h_ = 0;
}

std::vector<StageSystem>& StageMatrix::systems() {
  if (!systems_.empty()) return systems_;
  if (!is_decoupled_) {
    systems_.emplace_back(skeleton_, tableau_.a, tableau_.inverse);
    return systems_;
  }
  const Spectrum spectrum = spectrum_of(at.size());
  modes_ = spectrum.modes;
  to_modes_ = spectrum.to_modes;
  for (const std::complex<double>& value : spectrum.values) {
    const auto as_matrix = [](const std::complex<double>& z) {
      return z.imag() == 0 ? Table<double>{{z.real()}}
                           : Table<double>{{z.real(), z.imag()}, {-z.imag(), z.real()}};
    };
    systems_.emplace_back(skeleton_, as_matrix(1.0 / value), as_matrix(value));
  }
  return systems_;
}

bool StageMatrix::factorise(double h, const std::vector<double>& softness) {
  for (const Link& link : skeleton_.links) {
    for (std::size_t row = link.first; row < link.end; ++row) {
      const RowTangent& tangent = middle().rows[row];
      double w = 0;
      for (std::size_t end = 0; end < 2; ++end) {
        const std::size_t body = link.bodies[end];
        for (std::size_t c = 0; body < skeleton_.masses.size() && c < skeleton_.freedoms(body); ++c)
          w += square(tangent.jacobian[end][c]) / skeleton_.masses[body][c];
      }
      inverse_masses_[row] = w;
      compliances_[row] = tangent.force == 0 ? softness[row] * w : 0;
    }
  }
  const bool is_regular = std::ranges::all_of(systems(), [&](StageSystem& system) {
    std::vector<const Linearised*> stages(system.stages());
    for (std::size_t i = 0; i < stages.size(); ++i)
      stages[i] = &at[is_decoupled_ ? at.size() / 2 : i];
    return system.factorise(h, stages, compliances_);
  });
  h_ = is_regular ? h : 0;
  return is_regular;
}

// Adds `factor` times a stage of the whole vector to one of a system's, if it `takes`, or else the
// other way round.
void StageMatrix::exchange(std::vector<double>& whole, const StageSystem& system, std::size_t stage,
                           std::size_t own_stage, double factor, bool takes) {
  const auto add = [&](std::size_t index, std::size_t own_index, std::size_t count) {
    double* to = takes ? &own_[own_index] : &whole[index];
    const double* from = takes ? &whole[index] : &own_[own_index];
    for (std::size_t i = 0; i < count; ++i) to[i] += factor * from[i];
  };
  for (std::size_t body = 0; body < skeleton_.masses.size(); ++body)
    add(body_index(body, stage), system.body_index(body, own_stage), skeleton_.width(body));
  for (std::size_t row = 0; row < skeleton_.rows; ++row)
    add(row_index(row) + stage, system.row_index(row, own_stage), 1);
}

void StageMatrix::solve(std::vector<double>& b) {
  std::vector<double> x(b.size());
  std::size_t first = 0;
  for (StageSystem& system : systems_) {
    const auto exchange_all = [&](std::vector<double>& whole, bool takes) {
      for (std::size_t own = 0; own < system.stages(); ++own) {
        if (!is_decoupled_) exchange(whole, system, own, own, 1, takes);
        for (std::size_t stage = 0; is_decoupled_ && stage < at.size(); ++stage)
          exchange(whole, system, stage, own,
                   takes ? to_modes_[first + own][stage] : modes_[stage][first + own], takes);
      }
    };
    own_.assign(system.lu.size(), 0.0);
    exchange_all(b, true);
    system.lu.solve(own_);
    exchange_all(x, false);
    first += system.stages();
  }
  b.swap(x);
}

double StageMatrix::factor_work() {
  double sum = 0;
  for (const StageSystem& system : systems()) sum += system.lu.factor_work();
  return sum;
}

double StageMatrix::solve_work() {
  double sum = 0;
  for (const StageSystem& system : systems()) sum += 3 * static_cast<double>(system.lu.entries());
  return sum;
}

std::int64_t StageMatrix::work() const {
  std::int64_t sum = past_work_;
  for (const StageSystem& system : systems_) sum += system.lu.work();
  return sum;
}

double StageMatrix::give(std::size_t row, const std::vector<double>& solution) const {
  double largest = 0;
  for (const std::vector<double>& weights : squared_) {
    double sum = 0;
    for (std::size_t j = 0; j < weights.size(); ++j)
      sum += weights[j] * solution[row_index(row) + j];
    largest = std::max(largest, std::abs(sum));
  }
  return compliances_[row] * h_ * h_ * largest;
}

// A light body between heavy ones cannot topple as fast as its own mass suggests. Its held mass
// says how fast, to within a margin for the other laws that act on them all.
double StageMatrix::toppling_rate(double least) const {
  constexpr double kMargin = 32;
  std::optional<HeldMasses> held;
  double rate = least;
  for (const ForceTangent& force : middle().forces) {
    if (force.on != force.by) continue;
    const std::size_t n = skeleton_.freedoms(force.on);
    for (; !outweighs(rate, own_mass(skeleton_, force.on), n, force); rate *= 1.25) {
      if (!held) held.emplace(skeleton_, middle());
      if (outweighs(rate / kMargin, held->of(force.on), n, force)) break;
    }
  }
  return rate > least ? rate : 0;
}

double StageMatrix::pace() const {
  std::vector<Six> stiffness(skeleton_.masses.size());
  std::vector<Six> damping(skeleton_.masses.size());
  for (const ForceTangent& force : middle().forces) {
    for (std::size_t c = 0; force.on == force.by && c < 6; ++c) {
      stiffness[force.on][c] -= force.pose[c][c];
      damping[force.on][c] -= force.velocity[c][c];
    }
  }
  for (const Link& link : skeleton_.links) {
    for (std::size_t row = link.first; row < link.end; ++row) {
      const RowTangent& spring = middle().rows[row];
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
    for (std::size_t c = 0; c < skeleton_.freedoms(body); ++c) {
      fastest = std::max({fastest, std::sqrt(std::abs(stiffness[body][c]) / masses[c]),
                          std::abs(damping[body][c]) / masses[c]});
    }
  }
  return fastest;
}

}  // namespace reference
