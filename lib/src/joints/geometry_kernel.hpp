#pragma once

// The Jacobians and errors of the ready-made joints' rows, as RowDescription defines them. A twist
// gets no error here: its joint's TurnCounter has that.

#include "arithmetic/lanes/rotation.hpp"
#include "joints/block_batch.hpp"
#include "springs/line.hpp"

namespace hooke::detail {

template <class L>
class Kernel<L, GeometryJob> : public BlockBatch<L, GeometryJob> {
  using Job = GeometryJob;
  using Kind = RowDescription::Kind;
  using At = BlockLayout;

 public:
  static void stages(const auto& each) {
    each([](Kernel& k, const Job& job) { k.find_frames(job); });
    each([](Kernel& k, const Job& job) {
      for (std::size_t row = 0; row < job.shape.row_count; ++row) k.write_row(job, row);
    });
  }

  /// For the factors too, which follow at once.
  static void look_ahead(const RowBlock& block, const Job& job) {
    Kernel::fetch_words(block, job, 0, job.layout.descriptions);
    for (std::size_t row = 0; row < job.shape.row_count; ++row) {
      const std::size_t first = job.layout.description(row);
      const std::size_t used = job.rows[row].has_new_anchors  ? At::kDescriptionSize
                               : has_direction(job.rows[row]) ? At::kAnchors
                                                              : At::kDirections;
      Kernel::fetch_words(block, job, first, first + used);
    }
    for (const std::uint32_t end : block.ends) prefetch_whole(job.linked[end].frame);
  }

  /// The stages' own writes do no harm if the batch is done again.
  void write(const Job& /*job*/) const {}

 private:
  struct End {
    Rotation<L> rotation;
    std::array<Digits3<L>, 3> matrix;
    Digits3<L> anchor;
    Word<L> anchor_exponent;

    [[nodiscard]] Digits3<L> to_world(const Digits3<L>& v) const {
      return tabulate<3>([&](std::size_t i) { return Digits<L>::of(dot<61>(matrix[i], v)); });
    }
    [[nodiscard]] Digits3<L> to_local(const Digits3<L>& v) const {
      return tabulate<3>([&](std::size_t i) {
        return Digits<L>::of(dot<61, L, 3>({matrix[0][i], matrix[1][i], matrix[2][i]}, v));
      });
    }
  };

  static Digits3<L> halves(const Words<L, 3>& v) {
    return tabulate<3>([&](std::size_t i) { return Digits<L>::of_half(v[i]); });
  }
  static Digits3<L> opposite(const Digits3<L>& v) { return {-v[0], -v[1], -v[2]}; }

  static bool has_direction(const RowShape& row) {
    return row.kind != Kind::point && row.kind != Kind::distance;
  }

  void find_frames(const Job& job) {
    const bool has_directions =
        std::any_of(job.rows, job.rows + job.shape.row_count, has_direction);
    for (std::size_t end = 0; end < 2; ++end) {
      if (!has_directions && !job.shape.spins[end]) continue;
      End& own = ends_[end];
      own.rotation = Rotation<L>::from_words(
          load_words(this->ends(job, end)[&LinkedBody::frame][&Orientation::words]));
      for (std::size_t i = 0; i < 3; ++i) own.matrix[i] = halves(own.rotation.rows[i]);
    }
  }

  [[nodiscard]] WideVec<L> position(const Job& job, std::size_t end) {
    return load(this->ends(job, end).map([&](const LinkedBody& linked) -> auto& {
      return job.solver_bodies[linked.body].position;
    }),
                this->guard);
  }

  void find_anchors(const Job& job, std::size_t described) {
    const BlockWords<L> words = this->words(job);
    const WideVec<L> offset =
        tabulate<3>([&](std::size_t i) { return words.wide(described + At::kOffset + 2 * i); });
    this->guard.admit(offset);
    d_ = position(job, 0) - position(job, 1) + offset;
    for (std::size_t end = 0; end < 2; ++end) {
      reach_ = d_;
      if (!job.shape.spins[end]) continue;
      End& own = ends_[end];
      const Words<L, 3> anchor = words.three(described + At::kAnchors + 4 * end);
      const Word<L> exponent = words[described + At::kAnchors + 4 * end + 3];
      own.anchor = halves(anchor);
      own.anchor_exponent = exponent + 1;
      const Words<L, 3> arm = own.rotation.to_world(anchor);
      const auto part = [&](std::size_t i) {
        return Real<L>{abs(arm[i]), sign_of(arm[i]) ^ -static_cast<i64>(end), exponent};
      };
      d_ = plus(d_, tabulate<3>(part), this->guard);
    }
  }

  /// Of a force along n at the anchors; `local(end)` is n in that end's frame.
  void put_linear(const Job& job, std::size_t row, const Digits3<L>& n, std::size_t ends,
                  const auto& local) const {
    const BlockWords<L> words = this->words(job);
    words.put(job.layout.jacobian(row, kLinear), n, kUnitExponent);
    for (std::size_t end = 0; end < ends; ++end) {
      if (!job.shape.spins[end]) continue;
      const End& own = ends_[end];
      const Digits3<L> lever = digits_of(cross<61>(own.anchor, local(own)));
      words.put(job.layout.jacobian(row, end == 0 ? kSpinB : kSpinA),
                end == 0 ? lever : opposite(lever), own.anchor_exponent);
    }
  }

  void put_angular(const Job& job, std::size_t row, const Digits3<L>& axis) const {
    for (std::size_t end = 0; end < 2; ++end) {
      if (!job.shape.spins[end]) continue;
      const Digits3<L> local = ends_[end].to_local(axis);
      this->words(job).put(job.layout.jacobian(row, end == 0 ? kSpinB : kSpinA),
                           end == 0 ? local : opposite(local), kUnitExponent);
    }
  }

  // Each of these writes a Jacobian, and returns the coordinate.

  DoubleWord<L> point(const Job& job, std::size_t row) const {
    const std::size_t axis = job.rows[row].axis;
    const Digits3<L> n = tabulate<3>([&](std::size_t i) {
      return Digits<L>{i == axis ? 1 << 30 : 0, 0};
    });
    put_linear(job, row, n, 2, [&](const End& end) { return end.matrix[axis]; });
    return d_[axis];
  }

  DoubleWord<L> distance(const Job& job, std::size_t row) {
    Line<L> line;
    line.measure(d_, this->guard);
    line.invert();
    const DoubleWord<L> length = line.finish();
    const Digits3<L> n = digits_of(line.direction().template mantissas<61>());
    put_linear(job, row, n, 2, [&](const End& end) { return end.to_local(n); });
    return length;
  }

  // The direction turns with a, so a's arm reaches all the way to anchor b.
  DoubleWord<L> along(const Job& job, std::size_t row, const Words<L, 3>& in_a) {
    const Words<L, 3> direction = ends_[1].rotation.to_world(in_a);
    const Digits3<L> n = halves(direction);
    put_linear(job, row, n, 1, [&](const End& end) { return end.to_local(n); });
    if (job.shape.spins[1]) {
      const Block<L, 3> reach = block_of(reach_, this->guard);
      const Digits3<L> arm = ends_[1].to_local(digits_of(reach.template mantissas<60>()));
      this->words(job).put(job.layout.jacobian(row, kSpinA),
                           digits_of(cross<61>(halves(in_a), arm)), reach.exponent + 3);
    }
    // Term by term, so that what lies across the direction costs no precision.
    DoubleWord<L> offset{0, 0};
    for (std::size_t i = 0; i < 3; ++i) {
      const Real<L> part = real_of(direction[i], Word<L>(-kUnitBits));
      offset = plus(offset, part * real_of(d_[i], this->guard), this->guard);
    }
    return offset;
  }

  DoubleWord<L> turned(const Job& job, std::size_t row, std::size_t directions) const {
    const BlockWords<L> words = this->words(job);
    Digits3<L> axis = ends_[1].to_world(halves(words.three(directions + 3)));
    Word<L> cosine = 0;
    if (job.rows[row].kind == Kind::dot) {
      const Digits3<L> in_b = ends_[0].to_world(halves(words.three(directions)));
      cosine = dot<60>(axis, in_b);
      axis = digits_of(cross<61>(in_b, axis));
    }
    put_angular(job, row, axis);
    return {cosine << 2, signed_shift(cosine, 62)};
  }

  void write_row(const Job& job, std::size_t row) {
    const BlockWords<L> words = this->words(job);
    const RowShape shape = job.rows[row];
    const std::size_t described = job.layout.description(row);
    const std::size_t directions = described + At::kDirections;
    if (shape.has_new_anchors) find_anchors(job, described);
    const DoubleWord<L> value = shape.kind == Kind::point      ? point(job, row)
                                : shape.kind == Kind::distance ? distance(job, row)
                                : shape.kind == Kind::along
                                    ? along(job, row, words.three(directions + 3))
                                    : turned(job, row, directions);
    const DoubleWord<L> target = words.wide(described + At::kTarget);
    this->guard.admit({target, target, target});
    // Any block but a bare one has its biases made from this error afterwards.
    Real<L> error = real_of(checked_difference(value, target), this->guard);
    if (job.shape.is_bare) error = -(error * spread<L>(job.rate));
    words.put(job.layout.bias(row, Effect::pose), Term<L>::of(error));
  }

  std::array<End, 2> ends_;
  WideVec<L> d_;
  WideVec<L> reach_;  // from a's centre to anchor b, if a spins
};

}  // namespace hooke::detail
