#pragma once

// What the kernels of rows work on. A *block* is the rows of one joint that are solved at once: its
// plain equalities, or any other single row. Blocks of one shape share lanes.
//
// A row's Jacobian has up to four *parts* of three numbers. Spins are taken in each body's own
// frame at the substep's start, where its inertia is diagonal.

#include <array>
#include <cstdint>

#include "bodies/solver_body.hpp"
#include "joints/description.hpp"

namespace hooke::detail {

/// A body that has a joint, while rows are solved.
struct alignas(64) LinkedBody {
  Vec3 velocity;
  Vec3 spin;  ///< in `frame`
  std::uint32_t body = 0;
  bool movable = false;
  bool turnable = false;
  bool has_swung = false;  ///< from `mark`, which was then renewed
  std::array<std::int32_t, 4> mark{};
  Vec3 given_spin;    ///< as far as the body itself has it
  Orientation frame;  ///< at the substep's start
};

/// End 0 is the joint's body b, and end 1 is its body a.
enum RowPart : std::uint8_t {
  kLinear,  ///< of b's velocity less a's; but of b's alone in a block that has kLinearA
  kSpinB,
  kSpinA,
  kLinearA,  ///< only in a program's own joint
  kPartCount
};

constexpr bool is_spin(RowPart part) { return part == kSpinB || part == kSpinA; }
constexpr std::size_t end_of(RowPart part) { return part == kSpinA || part == kLinearA ? 1 : 0; }

struct RowShape {
  RowDescription::Kind kind = {};
  std::uint8_t axis = 0;         ///< of a `point` row
  bool has_new_anchors = false;  ///< other than those of the linear row before it
};

struct BlockShape {
  /// The kernels have room for this many rows. A longer block takes the portable path.
  static constexpr std::size_t kMostRows = 12;

  std::size_t row_count = 0;
  std::size_t linear_rows = 0;  ///< the linear parts of the rest are zero
  std::array<RowPart, kPartCount> parts{};
  std::size_t part_count = 0;
  std::array<bool, 2> spins{};
  bool is_own = false;   ///< its Jacobian comes from a program's own joint
  bool has_law = false;  ///< it is one row, with λ ← clamp(m_λ λ + m_v v + b)
  bool is_bare = false;  ///< it aims at v = −e/h and then at v = 0, and the kernels find e
  /// Its linear rows hold a point along x, y and z, so their linear parts are the identity.
  bool is_pinned = false;

  [[nodiscard]] constexpr bool has(std::size_t row, RowPart part) const {
    return is_spin(part) || row < linear_rows;
  }
  /// The bits that a sum over the rows must leave free.
  [[nodiscard]] constexpr int headroom() const {
    int bits = 0;
    while (row_count > std::size_t{5} << bits) ++bits;
    return bits;
  }

  friend bool operator==(const BlockShape&, const BlockShape&) = default;
};

/// Two shapes are so common that the vector paths are compiled apart for them: a rod between
/// points, and a hinge between bodies that spin.
enum class CommonShape : std::uint8_t { none, rod, hinge };
inline constexpr BlockShape kRodShape{
    .row_count = 1, .linear_rows = 1, .parts = {kLinear}, .part_count = 1, .is_bare = true};
inline constexpr BlockShape kHingeShape{.row_count = 5,
                                        .linear_rows = 3,
                                        .parts = {kLinear, kSpinB, kSpinA},
                                        .part_count = 3,
                                        .spins = {true, true},
                                        .is_bare = true,
                                        .is_pinned = true};

/// Where each of a block's numbers is, in words. A Term takes two; a vector takes three words of
/// digits and an exponent. Only the shape's own parts have room, and what every pass reads lies
/// together, as a pass over a large scene waits on memory.
struct BlockLayout {
  // In a row's description.
  static constexpr std::size_t kTarget = 0;      ///< a Fix128
  static constexpr std::size_t kDirections = 2;  ///< in b, and in a, in steps of 2⁻⁶²
  static constexpr std::size_t kAnchors = 8;     ///< a ScaledVec for each end that spins
  static constexpr std::size_t kOffset = 16;     ///< arm b less arm a, of the ends that do not
  static constexpr std::size_t kDescriptionSize = 22;

  // In a law: Terms, and then masks.
  static constexpr std::size_t kImpulseGain = 0;
  static constexpr std::size_t kSpeedGain = 2;
  static constexpr std::size_t kLimits = 4;
  static constexpr std::size_t kActs = 8;
  static constexpr std::size_t kRepeats = 9;
  static constexpr std::size_t kLawSize = 10;

  constexpr explicit BlockLayout(const BlockShape& shape)
      : spin_a(shape.spins[0] ? 1 : 0),
        spins(spin_a + (shape.spins[1] ? 1 : 0)),
        linears(shape.part_count - spins),
        mobilities(4 * linears * shape.row_count),
        rows(mobilities + 4 + 6 * spins),
        factors(rows + (4 + 4 * spins) * shape.row_count),
        law(factors + shape.row_count * (shape.row_count + 1) / 2),
        extras(law + (shape.has_law ? kLawSize : 0)),
        roots(extras + 4 * shape.row_count),
        descriptions(roots + 6 * shape.part_count),
        size(descriptions + (shape.is_own ? 0 : kDescriptionSize * shape.row_count)) {}

  /// A Term: the inverse mass of a part's own end, or its `i`th inverse moment.
  [[nodiscard]] constexpr std::size_t mobility(RowPart part, std::size_t i) const {
    return mobilities + (is_spin(part) ? 4 + 6 * spin_a * end_of(part) + 2 * i : 2 * end_of(part));
  }
  /// A vector.
  [[nodiscard]] constexpr std::size_t jacobian(std::size_t k, RowPart part) const {
    return is_spin(part) ? scale(k) + 4 + 4 * spin_a * end_of(part)
                         : 4 * (linears * k + end_of(part));
  }
  /// The exponents of a row of D⁻¹, and of T.
  [[nodiscard]] constexpr std::size_t scale(std::size_t k) const {
    return rows + (4 + 4 * spins) * k;
  }
  [[nodiscard]] constexpr std::size_t factor_exponent(std::size_t k) const { return scale(k) + 1; }
  /// These two are Terms.
  [[nodiscard]] constexpr std::size_t bias(std::size_t k, Effect effect) const {
    return effect == Effect::pose ? scale(k) + 2 : extras + 4 * k;
  }
  [[nodiscard]] constexpr std::size_t impulse(std::size_t k) const { return extras + 4 * k + 2; }

  /// The digits of T, which is lower triangular, with (J M⁻¹ Jᵀ)⁻¹ = D⁻¹ Tᵀ T D⁻¹.
  [[nodiscard]] constexpr std::size_t factor(std::size_t k, std::size_t j) const {
    return factors + k * (k + 1) / 2 + j;
  }
  /// Digits and an exponent: the root of the mobility of a number of the shape's `slot`th part.
  [[nodiscard]] constexpr std::size_t root(std::size_t slot, std::size_t i) const {
    return roots + 6 * slot + 2 * i;
  }
  [[nodiscard]] constexpr std::size_t description(std::size_t k) const {
    return descriptions + kDescriptionSize * k;
  }

  std::size_t spin_a;   ///< its place among the spin parts
  std::size_t spins;    ///< the number of those
  std::size_t linears;  ///< and of the others, whose vectors come first
  std::size_t mobilities;
  std::size_t rows;
  std::size_t factors;
  std::size_t law;
  std::size_t extras;  ///< what most passes over a bare block leave alone
  std::size_t roots;
  std::size_t descriptions;
  std::size_t size;
};

/// Eight blocks lie side by side, word by word, so that a vector loads one word of each at once.
struct RowBlock {
  static constexpr std::size_t kSideBySide = 8;

  std::array<std::uint32_t, 2> ends;  ///< among the linked bodies
  std::uint32_t joint;
  std::uint32_t first_row;  ///< in the list of its rows' places in their joints
  std::size_t first_word;
};

/// What the jobs on blocks of one shape share.
struct BlockJob {
  using Item = const RowBlock;
  static constexpr std::size_t kShare = 128;
  static void locate(Item& item, Substep& step) { step.at(StepSite::Kind::joint, item.joint); }

  const SolverBody* solver_bodies;
  LinkedBody* linked;
  u64* words;
  const RowShape* rows;
  BlockShape shape;
  BlockLayout layout;
  CommonShape common_shape;
  Scaled h;
};

/// The Jacobians and errors of ready-made joints.
struct GeometryJob : BlockJob {
  Scaled rate;  ///< 1/h
};

/// D and T.
struct FactorJob : BlockJob {};

struct PassJob : BlockJob {
  Effect effect;
  bool records;  ///< the impulses of a block without a law
};

/// A job whose shape the compiler knows.
template <class Job, const BlockShape& Shape>
struct Shaped : Job {
  static constexpr BlockShape shape = Shape;
  static constexpr BlockLayout layout{Shape};
};

/// Between the bodies and their linked copies.
struct ExchangeJob {
  using Item = LinkedBody;
  static constexpr std::size_t kShare = 256;
  static void locate(const Item& item, Substep& step) { step.at(StepSite::Kind::body, item.body); }

  enum class Way { take, give_velocities, give_poses };

  SolverBody* solver_bodies;
  Scaled h;
  Way way;
  bool spin;  ///< all of them do
};

}  // namespace hooke::detail
