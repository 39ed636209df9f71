#include "joints/block_view.hpp"

namespace hooke::detail {
namespace {

using WordsAt = BlockLayout;

}  // namespace

i64 BlockView::joined(std::size_t at) const {
  const i64 both = integer(at);
  return (both >> 32) * (i64{1} << 31) + static_cast<std::int32_t>(both);
}

void BlockView::put(std::size_t at, Scaled x) const {
  words_.put(at, Term<Portable>{x.mantissa(), x.exponent()});
}

void BlockView::put(std::size_t at, Fix128 x) const {
  words_.put(at, Word<Portable>(x.fraction()));
  words_.put(at + 1, Word<Portable>(x.whole()));
}

void BlockView::put_vector(std::size_t at, const ScaledVec& v, int dropped_bits) const {
  const auto digits = [&](std::size_t i) {
    return Digits<Portable>::of(word_shifted_down(v.mantissas[i], dropped_bits));
  };
  words_.put(at, tabulate<3>(digits), v.is_zero() ? kNoExponent : v.exponent + dropped_bits);
}

Scaled BlockView::mobility(RowPart part, std::size_t i) const {
  const Scaled own = number(job_.layout.mobility(part, i));
  return part == kLinear && !job_.shape.is_own ? own + number(job_.layout.mobility(kLinearA, 0))
                                               : own;
}

void BlockView::start() const {
  const BlockShape& shape = job_.shape;
  for (const RowPart part : {kLinear, kLinearA})
    put(job_.layout.mobility(part, 0), body(end_of(part)).inverse_mass);
  for (const RowPart part : {kSpinB, kSpinA}) {
    const SolverBody& own = body(end_of(part));
    for (std::size_t i = 0; i < 3 && shape.spins[end_of(part)]; ++i) {
      put(job_.layout.mobility(part, i),
          own.turnable ? own.detail().inverse_inertia[i].scaled() : Scaled());
    }
  }
  for (std::size_t slot = 0; slot < shape.part_count; ++slot) {
    const RowPart part = shape.parts[slot];
    for (std::size_t i = 0; i < 3; ++i) {
      const Scaled root = square_root(mobility(part, i));
      const auto digits = Digits<Portable>::of(word_shifted_down(root.mantissa(), 2));
      words_.put(job_.layout.root(slot, i), Term<Portable>{digits.packed(), root.exponent() + 2});
    }
    for (std::size_t row = 0; row < shape.row_count; ++row)
      put_vector(job_.layout.jacobian(row, part), {}, 0);
  }
}

void BlockView::describe(std::size_t row, const RowDescription& described) const {
  const std::size_t first = job_.layout.description(row);
  put(first + WordsAt::kTarget, described.target.value_or(0));
  Vec3 offset;
  for (std::size_t end = 0; end < 2; ++end) {
    const Vec3& direction = end == 0 ? described.direction_b : described.direction;
    const Vec3& anchor = end == 0 ? described.anchor_b : described.anchor_a;
    const ScaledVec arm = ScaledVec::of(anchor);
    for (std::size_t i = 0; i < 3; ++i) {
      words_.put(first + WordsAt::kDirections + 3 * end + i,
                 Word<Portable>(narrowed<64 - kUnitBits>(direction[i].raw())));
      words_.put(first + WordsAt::kAnchors + 4 * end + i, Word<Portable>(arm.mantissas[i]));
    }
    words_.put(first + WordsAt::kAnchors + 4 * end + 3,
               Word<Portable>(arm.is_zero() ? kNoExponent : arm.exponent));
    if (job_.shape.spins[end]) continue;
    const Vec3 steady = body(end).orientation().to_world(anchor);
    offset += end == 0 ? steady : -steady;
  }
  for (std::size_t i = 0; i < 3; ++i) put(first + WordsAt::kOffset + 2 * i, offset[i]);
}

// Turning a vector can lengthen a component, so one more bit of a spin's part is dropped.
void BlockView::put_jacobian(std::size_t row, const ConstraintRow& given) const {
  const std::array<const Vec3*, kPartCount> parts{&given.linear0, &given.angular0, &given.angular1,
                                                  &given.linear1};
  for (const RowPart part : std::span(job_.shape.parts).first(job_.shape.part_count)) {
    ScaledVec v = ScaledVec::of(*parts[part]);
    if (end_of(part) == 1) v.mantissas = -v.mantissas;
    if (is_spin(part)) v = linked(end_of(part)).frame.to_local(v);
    put_vector(job_.layout.jacobian(row, part), v, is_spin(part) ? 2 : 1);
  }
}

void BlockView::put_biases(std::size_t row, Scaled position, Scaled velocity) const {
  put(job_.layout.bias(row, Effect::pose), position);
  put(job_.layout.bias(row, Effect::velocity), velocity);
}

void BlockView::put_aims(std::size_t row, const ConstraintRow& given) const {
  const Scaled target(given.velocity_target);
  put_biases(row, target - Scaled(given.geometric_error) / job_.h, target);
}

void BlockView::put_law(const RowLaw& law) const {
  constexpr Scaled kNoLimit = kOne.times_two_to(1 << 20);
  const std::size_t first = job_.layout.law;
  put(job_.layout.impulse(0), Scaled());
  put_biases(0, law.position_bias, law.velocity_bias);
  put(first + WordsAt::kImpulseGain, law.lambda_gain);
  put(first + WordsAt::kSpeedGain, law.speed_gain);
  put(first + WordsAt::kLimits, law.min.value_or(-kNoLimit));
  put(first + WordsAt::kLimits + 2, law.max.value_or(kNoLimit));
  words_.put(first + WordsAt::kActs, Word<Portable>(law.acts ? -1 : 0));
  words_.put(first + WordsAt::kRepeats, Word<Portable>(law.once ? 0 : -1));
}

BlockVec BlockView::jacobian(std::size_t row, RowPart part) const {
  const std::size_t at = job_.layout.jacobian(row, part);
  return BlockVec::of({joined(at), joined(at + 1), joined(at + 2)}, exponent(at + 3));
}

Scaled BlockView::factor(std::size_t row, std::size_t column) const {
  const int scale = exponent(job_.layout.scale(column));
  if (scale == kNoExponent) return {};
  return Scaled::of(joined(job_.layout.factor(row, column)),
                    exponent(job_.layout.factor_exponent(row)) + scale);
}

Scaled BlockView::mass() const {
  Scaled w;
  for (const RowPart part : std::span(job_.shape.parts).first(job_.shape.part_count)) {
    const BlockVec j = jacobian(0, part);
    if (!is_spin(part)) w += mobility(part, 0) * dot(j, j);
    for (std::size_t i = 0; i < 3 && is_spin(part); ++i) w += mobility(part, i) * j[i] * j[i];
  }
  return w.is_zero() ? w : kOne / w;
}

BlockView::Parts BlockView::in_own_terms(Parts motion) const {
  if (!job_.shape.is_own) motion[kLinear] -= motion[kLinearA];
  motion[kSpinB] = to_local(linked(0).frame, motion[kSpinB]);
  motion[kSpinA] = to_local(linked(1).frame, motion[kSpinA]);
  return motion;
}

Scaled BlockView::speed(std::size_t row, const Parts& motion) const {
  Scaled sum;
  for (const RowPart part : std::span(job_.shape.parts).first(job_.shape.part_count))
    sum += dot(jacobian(row, part), motion[part]);
  return sum;
}

Scaled BlockView::speed() const {
  return speed(0, in_own_terms({BlockVec(body(0).velocity), BlockVec(body(0).angular_velocity()),
                                BlockVec(body(1).angular_velocity()), BlockVec(body(1).velocity)}));
}

void BlockView::multiply_by_inverse(std::span<Scaled> x) const {
  for (std::size_t k = x.size(); k-- > 0;) {
    x[k] = factor(k, k) * x[k];
    for (std::size_t j = 0; j < k; ++j) x[k] += factor(k, j) * x[j];
  }
  for (std::size_t j = 0; j < x.size(); ++j) {
    x[j] = factor(j, j) * x[j];
    for (std::size_t k = j + 1; k < x.size(); ++k) x[j] += factor(k, j) * x[k];
  }
}

void BlockView::keep_speeds(const Motion& motion) const {
  const BlockShape& shape = job_.shape;
  const Parts own = in_own_terms({*motion[0], *motion[1], *motion[2], *motion[3]});
  RowRoom<Scaled, true> room;
  const std::span<Scaled> x(room(shape.row_count), shape.row_count);
  for (std::size_t k = 0; k < x.size(); ++k) x[k] = -speed(k, own);
  if (shape.has_law) {
    x[0] = x[0] * mass();
  } else {
    multiply_by_inverse(x);
  }
  Parts impulses;
  for (std::size_t j = 0; j < x.size(); ++j) {
    for (const RowPart part : std::span(shape.parts).first(shape.part_count))
      impulses[part].add(x[j], jacobian(j, part));
  }
  if (!shape.is_own) impulses[kLinearA] = -impulses[kLinear];
  for (const RowPart part : {kLinear, kSpinB, kSpinA, kLinearA}) {
    const std::size_t end = end_of(part);
    if (!(is_spin(part) ? linked(end).turnable : linked(end).movable)) continue;
    const BlockVec& p = impulses[part];
    const auto w = [&](std::size_t i) { return number(job_.layout.mobility(part, i)); };
    *motion[part] += is_spin(part)
                         ? to_world(linked(end).frame, {w(0) * p[0], w(1) * p[1], w(2) * p[2]})
                         : w(0) * p;
  }
}

}  // namespace hooke::detail
