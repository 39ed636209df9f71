#pragma once

// The step of docs/reference/soft-bodies.md is rearranged so that F is never formed. With the edges
// e_i from corner 0, D = e₁·(e₂ × e₃) and its value D₀ at rest,
//
//   m_a = F g_a = Σ_i e_i (g_i·g_a)          c_a = D₀ cof F g_a = e_j × e_k          J = D/D₀
//
// for corners 1 to 3, and corner 0 has minus their sum. Then f_a − q b_a = μ V (m_a + B c_a). Since
// c_a·m_a = D |g_a|² at each corner,
//
//   B = (π − β D Σ w_a |g_a|²) / (1 + β Σ w_a |c_a|²)
//   π = (λ'/μ (J − 1) − 1)/D₀                β = s λ' V/D₀²

#include "arithmetic/lanes/digits.hpp"
#include "arithmetic/lanes/roots.hpp"
#include "execution/pipeline.hpp"
#include "execution/push.hpp"
#include "soft/edges.hpp"
#include "soft/jobs.hpp"

namespace hooke::detail {

template <class L>
class Kernel<L, ElementJob> : public Batch<L, ElementJob> {
  using Job = ElementJob;

 public:
  static void stages(const auto& each) {
    each([](Kernel& k, const Job& job) { k.measure(job); });
    const auto if_strained = [&](const auto& stage) {
      each([&](Kernel& k, const Job& job) {
        if (any(k.strained_)) stage(k, job);
      });
    };
    if_strained([](Kernel& k, const Job&) { k.c_ = k.edges_.areas(); });
    if_strained([](Kernel& k, const Job&) { k.find_sums(); });
    if_strained([](Kernel& k, const Job&) { k.solve(); });
    if_strained([](Kernel& k, const Job& job) { k.divide(job); });
  }

  void write(const Job& job) {
    if (!any(strained_)) return;
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const auto if_movable = [&](Vec3* all) {
        return this->items().map([&](const Element& each) -> Vec3& {
          return each.movable[corner] ? all[each.corners[corner]] : this->spare;
        });
      };
      push(kept_[corner], if_movable(job.motion.velocities), if_movable(job.motion.positions),
           job.h, Effect::pose, pushes_[corner], forces_, 3 * corner, this->guard);
    }
  }

 private:
  [[nodiscard]] Each<L, Vec3> positions(const Job& job, std::size_t corner) const {
    return this->items().map([&](const Element& each) -> auto& {
      return job.motion.position(each.corners[corner]);
    });
  }
  [[nodiscard]] Each<L, Vec3> velocities(const Job& job, std::size_t corner) const {
    return this->items().map([&](const Element& each) -> auto& {
      return job.motion.velocity(each.corners[corner]);
    });
  }
  [[nodiscard]] Real<L> coefficient(Coefficient Element::*which) const {
    return load(this->items()[which]);
  }

  // At rest there is no stress: exactly, and not just to rounding.
  void measure(const Job& job) {
    this->guard.computing("shape");
    const auto position = [&](std::size_t corner) {
      return kept_[corner].position.keep(load(positions(job, corner)));
    };
    edges_ = Edges<L>::of(position, this->guard);
    const Words<L, 10> rest = load_words(this->items()[&Element::rest_edges]);
    Word<L> change = edges_.exponent ^ rest[9];
    for_each_index<9>([&](std::size_t i) { change = change | (edges_.e[i / 3][i % 3] ^ rest[i]); });
    strained_ = ~is_zero(change);
  }

  void find_sums() {
    determinant_ = edges_.determinant(c_, this->guard);
    const Block<L, 4> squares =
        block_of(tabulate<4>([&](std::size_t a) { return dot(c_[a], c_[a]); }), this->guard,
                 edges_.area_exponent() << 1);
    const Words<L, 4> weights = load_words(this->items()[&Element::weights]);
    c_c_ =
        real_of(dot(squares.template mantissas<61>(), weights), this->guard, squares.exponent + 2);
  }

  void solve() {
    const Real<L> excess =
        coefficient(&Element::slope) * determinant_ - coefficient(&Element::offset);
    b_ = normalised(excess * reciprocal(Real<L>::one() + coefficient(&Element::bulk) * c_c_));
  }

  // m_a + B c_a at one scale. Corner 0 takes minus the others' sum, so the forces cancel exactly.
  void divide(const Job& job) {
    const Words<L, 8> gram = load_words(this->items()[&Element::gram]);
    const Word<L> m_exponent = edges_.exponent + gram[6];
    const Word<L> b_exponent = b_.exponent + edges_.area_exponent();
    const Word<L> exponent = larger(m_exponent, b_exponent + 1);
    const Words<L, 6> g = tabulate<6>([&](std::size_t i) {
      return Term<L>{gram[i], m_exponent}.in_units_of(exponent) & strained_;
    });
    const Word<L> b = with_sign(rounded_shift(b_.size, exponent - b_exponent), b_.sign) & strained_;
    const auto force = [&](std::size_t a, const Words<L, 4>& factors) {
      const auto& e = edges_.e;
      return tabulate<3>([&](std::size_t i) {
        return rounded<62>(dot<L, 4>({e[0][i], e[1][i], e[2][i], c_[a][i]}, factors));
      });
    };
    const Corners<L> forces =
        with_first_corner(force(1, {g[0], g[1], g[2], b}), force(2, {g[1], g[3], g[4], b}),
                          force(3, {g[2], g[4], g[5], b}));
    forces_ =
        block_of(tabulate<12>([&](std::size_t i) { return forces[i / 3][i % 3]; }), exponent + 62);

    for (std::size_t corner = 0; corner < 4; ++corner) {
      kept_[corner].velocity.keep(load(velocities(job, corner), this->guard));
      pushes_[corner] = {load(this->items()[&Element::gains][corner]), forces_, this->guard};
    }
  }

  std::array<KeptMotion<L>, 4> kept_;
  Edges<L> edges_;
  Word<L> strained_;  // a mask
  Corners<L> c_;
  Real<L> determinant_;
  Real<L> c_c_;  // Σ w_a |c_a|²
  Real<L> b_;
  Block<L, 12> forces_;
  std::array<Multiplier<L>, 4> pushes_;
};

}  // namespace hooke::detail
