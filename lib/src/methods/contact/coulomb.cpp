#include "methods/contact/coulomb.hpp"

namespace hooke::detail::contact {
namespace {

constexpr int kMatrixBits = DenseLu::kStepBits;
// A direction that joints block has this share of its free mobility, in the scales alone.
constexpr int kBlockedBits = 36;
// The factors then still gain 12 bits in a direction that only η holds.
constexpr Scaled kLeastCompliance = Scaled::of(1, -46);
constexpr int kGoalBits = 36;
constexpr int kMostProximalSteps = 200;
constexpr int kMostNewtonSteps = 6;

i64 matrix_units(Scaled value) {
  constexpr Scaled kWidest = 2;
  return std::clamp(value, -kWidest, kWidest).in_units_of(-kMatrixBits);
}

}  // namespace

std::uint64_t CoulombSolver::bytes(std::uint64_t contacts) {
  return 3 * contacts * contacts * (32 + 6 * sizeof(i64));
}

void CoulombSolver::lay_out(std::span<const Unknown> unknowns) {
  firsts_.assign(1, 0);
  frictions_.clear();
  for (const Unknown& unknown : unknowns) {
    firsts_.push_back(firsts_.back() + (unknown.friction.is_zero() ? 1 : 3));
    frictions_.push_back(unknown.friction);
  }
  columns_.resize(firsts_.back() * unknowns.size());
}

void CoulombSolver::equilibrate(std::span<const Unknown> unknowns) {
  const std::size_t count = unknowns.size();
  const std::size_t size = firsts_.back();
  scales_.resize(count);
  for (std::size_t contact = 0; contact < count; ++contact) {
    int largest = size_exponent(unknowns[contact].free_mobility) - kBlockedBits;
    for (std::size_t axis = 0; axis < width(contact); ++axis) {
      const BlockVec& own = columns_[(firsts_[contact] + axis) * count + contact];
      largest = std::max(largest, size_exponent(own[axis]));
    }
    scales_[contact] = (largest + 1) >> 1;
  }
  matrix_.assign(size * size, 0);
  for (std::size_t pushed = 0; pushed < count; ++pushed) {
    for (std::size_t column = firsts_[pushed]; column < firsts_[pushed + 1]; ++column) {
      for (std::size_t contact = 0; contact < count; ++contact) {
        const BlockVec response =
            columns_[column * count + contact].times_two_to(-scales_[contact] - scales_[pushed]);
        for (std::size_t axis = 0; axis < width(contact) && !response.is_zero(); ++axis)
          matrix_[(firsts_[contact] + axis) * size + column] = matrix_units(response[axis]);
      }
    }
  }
}

std::array<Scaled, 3> CoulombSolver::push(std::size_t contact, Scaled compliance) const {
  const Scaled share = kOne / (kOne + compliance);
  std::array<Scaled, 3> made;
  for (std::size_t axis = 0; axis < width(contact); ++axis) {
    const std::size_t i = firsts_[contact] + axis;
    made[axis] =
        share * (now_.velocities[i] + compliance * (now_.impulses[i] - anchor_.impulses[i]));
  }
  return made;
}

CoulombSolver::Miss CoulombSolver::measure(Scaled compliance) {
  Miss miss;
  standings_.clear();
  for (std::size_t contact = 0; contact < frictions_.size(); ++contact) {
    std::array<Scaled, 3> impulse;
    std::copy_n(&now_.impulses[firsts_[contact]], width(contact), impulse.begin());
    const Scaled own =
        (kOne + compliance) *
        standings_.emplace_back(impulse, push(contact, compliance), frictions_[contact]).miss;
    miss = {std::max(miss.speed, own.times_two_to(scales_[contact])), std::max(miss.scaled, own)};
  }
  return miss;
}

void CoulombSolver::move() {
  constexpr int kSumBits = 8;  // of room for a row's sum
  int unit = Scaled().exponent();
  for (const Scaled part : change_) unit = std::max(unit, part.exponent());
  if (unit == Scaled().exponent()) return;
  unit += kSumBits;
  units_.resize(change_.size());
  for (std::size_t i = 0; i < change_.size(); ++i) {
    units_[i] = change_[i].in_units_of(unit);
    now_.impulses[i] += change_[i];
  }
  for (std::size_t i = 0; i < change_.size(); ++i) {
    const std::span<const i64> row = matrix_row(i);
    u128 sum = 0;
    for (std::size_t j = 0; j < row.size(); ++j) sum += static_cast<u128>(i128{row[j]} * units_[j]);
    now_.velocities[i] += Scaled::of(static_cast<i128>(sum), unit - kMatrixBits);
  }
}

// A contact that sticks has no velocity. One that slides has none along its normal, a friction of
// μ p_n along its direction t, and across that κ push + (1 − κ) p = 0, with κ what the cone keeps.
void CoulombSolver::write_rows(std::size_t contact, std::size_t first_row, Scaled compliance) {
  const Standing& standing = standings_[contact];
  const Scaled share = kOne / (kOne + compliance);
  const std::array<Scaled, 3> pushes = push(contact, compliance);
  const std::size_t first = firsts_[contact];
  // One row: `of_push` on the pushes, and `of_impulse` on the impulses.
  const auto write = [&](std::size_t axis, const std::array<Scaled, 3>& of_push,
                         const std::array<Scaled, 3>& of_impulse) {
    const std::span<i64> row = factors_.row(first_row + axis);
    std::fill(row.begin(), row.end(), 0);
    Scaled& side = side_[first_row + axis] = {};
    for (std::size_t k = 0; k < width(contact); ++k) {
      side -= of_push[k] * pushes[k] + of_impulse[k] * now_.impulses[first + k];
      row[first_row + k] += matrix_units(of_push[k] * share * compliance + of_impulse[k]);
      const i64 weight = (of_push[k] * share).in_units_of(-61);
      const std::span<const i64> source = matrix_row(first + k);
      for (std::size_t j = 0; j < row.size() && weight != 0; ++j)
        row[j] += narrowed<61>(i128{weight} * source[active_[j]]);
    }
  };
  write(0, {kOne, 0, 0}, {});
  if (width(contact) == 1) return;
  if (standing.regime == Standing::Regime::sticking) {
    write(1, {0, kOne, 0}, {});
    return write(2, {0, 0, kOne}, {});
  }
  const auto [c, s] = standing.direction;
  const Scaled scale = kOne / (kOne + frictions_[contact]);
  const Scaled lost = kOne - standing.kept;
  write(1, {}, {-scale * frictions_[contact], scale * c, scale * s});
  write(2, {0, -standing.kept * s, standing.kept * c}, {0, -lost * s, lost * c});
}

bool CoulombSolver::take_newton_step(Scaled compliance) {
  change_.assign(firsts_.back(), {});
  active_.clear();
  for (std::size_t contact = 0; contact < standings_.size(); ++contact) {
    for (std::size_t i = firsts_[contact]; i < firsts_[contact + 1]; ++i) {
      if (standings_[contact].regime == Standing::Regime::open) {
        change_[i] = -now_.impulses[i];
      } else {
        active_.push_back(i);
      }
    }
  }
  move();
  factors_.resize(active_.size());
  side_.resize(active_.size());
  std::size_t first_row = 0;
  for (std::size_t contact = 0; contact < standings_.size(); ++contact) {
    if (standings_[contact].regime == Standing::Regime::open) continue;
    write_rows(contact, first_row, compliance);
    first_row += width(contact);
  }
  if (!factors_.factorise()) return false;
  factors_.solve(side_);
  change_.assign(firsts_.back(), {});
  for (std::size_t j = 0; j < active_.size(); ++j) change_[active_[j]] = side_[j];
  move();
  return true;
}

bool CoulombSolver::take_proximal_step(Scaled compliance, Scaled goal) {
  measure(compliance);
  for (int count = 0; count < kMostNewtonSteps && take_newton_step(compliance); ++count) {
    if (measure(compliance).speed <= goal) return true;
  }
  now_ = anchor_;
  return false;
}

bool CoulombSolver::solve(std::span<Unknown> unknowns, Scaled noise, Scaled tolerance) {
  now_.impulses.clear();
  now_.velocities.clear();
  for (std::size_t contact = 0; contact < unknowns.size(); ++contact) {
    for (std::size_t axis = 0; axis < width(contact); ++axis) {
      now_.impulses.push_back(unknowns[contact].impulse[axis].times_two_to(scales_[contact]));
      now_.velocities.push_back(unknowns[contact].velocity[axis].times_two_to(-scales_[contact]));
    }
  }
  anchor_ = now_;
  Miss miss = measure({});
  const Scaled goal = std::max(miss.speed.times_two_to(-kGoalBits), noise);
  // With η the miss over the impulses, a direction that only η holds cannot run away.
  Scaled caution = Scaled::of(1, -4);
  bool is_solved = miss.speed.is_zero();
  for (int count = 0; count < kMostProximalSteps && !is_solved; ++count) {
    Scaled largest = miss.scaled;
    for (const Scaled impulse : now_.impulses) largest = std::max(largest, abs(impulse));
    const Scaled natural = miss.scaled / largest;
    const Scaled compliance = std::max(caution * natural, kLeastCompliance);
    const Miss last = miss;
    if (take_proximal_step(compliance, std::max(last.speed.times_two_to(-3), noise))) {
      anchor_ = now_;
      miss = measure({});
      caution = (compliance / natural).times_two_to(-2);
    } else {
      caution = (compliance / natural).times_two_to(4);
    }
    is_solved = miss.speed <= goal || (miss.speed <= tolerance && miss.speed * 2 > last.speed);
  }
  for (std::size_t contact = 0; contact < unknowns.size(); ++contact) {
    std::array<Scaled, 3> impulse;
    std::copy_n(&now_.impulses[firsts_[contact]], width(contact), impulse.begin());
    unknowns[contact].impulse =
        impulse[0] > Scaled()
            ? BlockVec(impulse[0], impulse[1], impulse[2]).times_two_to(-scales_[contact])
            : BlockVec();
  }
  return is_solved;
}

}  // namespace hooke::detail::contact
