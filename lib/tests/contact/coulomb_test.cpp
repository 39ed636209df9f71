// The dense factors, and the solver of Coulomb's law that uses them.

#include "methods/contact/coulomb.hpp"

#include "../support.hpp"

namespace hooke::tests {
namespace {

using detail::BlockVec;
using detail::DenseLu;
using detail::Scaled;
using detail::contact::CoulombSolver;

TEST(SquareRoot, IsGoodToItsLastBitsAtEveryScale) {
  Random random(1);
  for (int power = -200; power <= 200; ++power) {
    const Scaled x = Scaled(random.between(1, 2)).times_two_to(power);
    const Scaled root = detail::square_root(x);
    EXPECT_LE(abs(root * root - x), x.times_two_to(-59)) << power;
  }
  EXPECT_TRUE(detail::square_root({}).is_zero());
  EXPECT_TRUE(detail::square_root(-1).is_zero());
}

TEST(DenseFactors, SolveASystemWhoseDiagonalIsZero) {
  constexpr std::size_t kSize = 24;
  Random random(2);
  DenseLu factors;
  factors.resize(kSize);
  std::vector<Scaled> wanted(kSize);
  for (Scaled& x : wanted) x = Scaled(random.between(-1, 1));
  std::vector<Scaled> side(kSize);
  for (std::size_t row = 0; row < kSize; ++row) {
    for (std::size_t column = 0; column < kSize; ++column) {
      // A shift by one, plus a band whose rows sum to under a half: its condition is under 3.
      const std::size_t past = (column + kSize - row) % kSize;
      const Fix128 entry = past == 1               ? 1
                           : past == 0 || past > 5 ? 0
                                                   : random.between(-0.1_fx, 0.1_fx);
      const auto steps = factors.row(row)[column] = Scaled(entry).in_units_of(-DenseLu::kStepBits);
      side[row] += Scaled::of(steps, -DenseLu::kStepBits) * wanted[column];
    }
  }
  ASSERT_TRUE(factors.factorise());
  factors.solve(side);
  for (std::size_t i = 0; i < kSize; ++i) EXPECT_TRUE(near(side[i].to_fix(), wanted[i].to_fix()));
}

TEST(DenseFactors, RefuseASingularMatrix) {
  DenseLu factors;
  factors.resize(2);
  for (std::size_t row = 0; row < 2; ++row) factors.row(row)[0] = factors.row(row)[1] = 1 << 20;
  EXPECT_FALSE(factors.factorise());
}

/// Contacts at random places on one body of unit mass and inertia, so that more than two are
/// redundant. Their normals are x, and the body meets them all.
class OneBody {
 public:
  OneBody(Random& random, std::size_t count)
      : velocity_{random.between(-2, -1), random.between(-1, 1), random.between(-1, 1)},
        spin_(random.vector(1)) {
    const Scaled friction(random.between(0, 1.5_fx));
    arms_.reserve(count);
    unknowns.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      arms_.push_back({-1, random.between(-1, 1), random.between(-1, 1)});
      unknowns.push_back({.friction = friction, .free_mobility = 4});
    }
  }

  std::vector<CoulombSolver::Unknown> unknowns;

  [[nodiscard]] Vec3 response(std::size_t at, std::size_t pushed, const Vec3& impulse) const {
    return impulse + cross(cross(arms_[pushed], impulse), arms_[at]);
  }

  void find_velocities() {
    for (std::size_t at = 0; at < arms_.size(); ++at) {
      Vec3 velocity = velocity_ + cross(spin_, arms_[at]);
      for (std::size_t pushed = 0; pushed < arms_.size(); ++pushed)
        velocity += response(at, pushed, unknowns[pushed].impulse.to_fix());
      unknowns[at].velocity = BlockVec(velocity);
    }
  }

 private:
  Vec3 velocity_;
  Vec3 spin_;
  std::vector<Vec3> arms_;
};

TEST(CoulombSolver, MeetsTheUnrelaxedLawOnRedundantContacts) {
  const Fix128 small = two_to(-40);  // above the tolerance that it is given
  Random random(3);
  std::array<int, 3> open_stuck_and_sliding{};
  for (std::size_t trial = 0; trial < 200; ++trial) {
    OneBody body(random, 1 + trial % 6);
    CoulombSolver solver;
    solver.set_matrix(body.unknowns, [&](std::size_t pushed, std::size_t axis, auto column) {
      for (std::size_t at = 0; at < column.size(); ++at)
        column[at] = BlockVec(body.response(at, pushed, BlockVec::unit(axis).to_fix()));
    });
    for (int round = 0; round < 2; ++round) {
      body.find_velocities();
      ASSERT_TRUE(solver.solve(body.unknowns, Scaled(two_to(-56)), Scaled(two_to(-44)))) << trial;
    }
    body.find_velocities();
    for (const CoulombSolver::Unknown& contact : body.unknowns) {
      const Vec3 p = contact.impulse.to_fix();
      const Vec3 u = contact.velocity.to_fix();
      const Vec3 rubbing{0, p.y, p.z};
      const Vec3 slip{0, u.y, u.z};
      const Fix128 most = contact.friction * p.x;
      EXPECT_GE(p.x, 0) << trial;
      EXPECT_GE(u.x, -small) << trial;
      EXPECT_LE(std::min(p.x, u.x), small) << trial;
      EXPECT_LE(length(rubbing), most + small) << trial;
      EXPECT_TRUE(near(length(slip) * rubbing, -most * slip, 16 * small)) << trial;
      ++open_stuck_and_sliding[p.x <= small ? 0 : length(slip) <= small ? 1 : 2];
    }
  }
  for (const int count : open_stuck_and_sliding) EXPECT_GT(count, 50);
}

}  // namespace
}  // namespace hooke::tests
