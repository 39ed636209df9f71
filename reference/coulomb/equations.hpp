#pragma once

#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

#include "collocation/stage_matrix.hpp"
#include "contact/contact.hpp"
#include "coulomb/solver.hpp"
#include "laws/world.hpp"
#include "model/conversion.hpp"

namespace reference {

/// What Coulomb's law is solved in.
template <class Real>
using AtLeastDouble = std::conditional_t<std::is_same_v<Real, float>, double, Real>;

/// A group's contacts as a CoulombSystem, but for how its bodies answer. Bodies that answer
/// together have one *owner*.
template <class Real>
class ContactEquations : public CoulombSystem<AtLeastDouble<Real>> {
 public:
  using Wide = AtLeastDouble<Real>;

  std::vector<ImpulseLaw<Wide>> laws;  ///< the contacts' come first
  std::vector<Wide> impulses;          ///< at first the guess
  Resolution resolution;

  /// In the world.
  [[nodiscard]] Vector<Real> impulse_of(std::size_t contact, const std::vector<Wide>& p) const {
    Vector<Real> sum;
    for (std::size_t i = 0; i < laws[contact].size(); ++i)
      sum += static_cast<Real>(p[laws[contact].first + i]) * frames_[contact][i];
    return sum;
  }

  void column(std::size_t index, std::vector<double>& change) final {
    const std::vector<Share>& pushed = lines[index].shares;
    for (auto first = pushed.begin(); first != pushed.end(); ++first) {
      const std::size_t owner = first->owner;
      if (std::ranges::find(pushed, owner, &Share::owner) != first) continue;
      answers_.assign(bodies_of(owner), {});
      for (const Share& share : pushed) {
        if (share.owner != owner) continue;
        Answer& own = answers_[share.body];
        own.velocity.linear += share.jacobian.linear;
        (lines[index].is_row ? own.turn : own.velocity.angular) += share.jacobian.angular;
      }
      answer(owner, answers_);
      for (std::size_t i = 0; i < lines.size(); ++i) {
        for (const Share& share : lines[i].shares) {
          if (share.owner != owner) continue;
          const Answer& own = answers_[share.body];
          change[i] +=
              dot(share.jacobian.linear, own.velocity.linear) +
              dot(share.jacobian.angular, lines[i].is_gap ? own.turn : own.velocity.angular);
        }
      }
    }
  }

 protected:
  using ToDouble = Conversion<double, Real>;

  /// A body's part in a row of the Jacobian.
  struct Share {
    std::size_t owner = 0;
    std::size_t body = 0;
    Twist<double> jacobian;
  };

  struct Line {
    std::vector<Share> shares;
    bool is_row = false;  ///< a joint's, whose moment acts at the stage's orientation
    bool is_gap = false;  ///< its u is a coordinate over h, and so follows turns and not spins
  };

  struct Answer {
    Twist<double> velocity;
    Vector<double> turn;  ///< over h
  };

  std::vector<Line> lines;  ///< one for each impulse

  [[nodiscard]] virtual std::size_t bodies_of(std::size_t owner) const = 0;
  /// Each `velocity` holds a contact's impulse and moment, and each `turn` a row's moment. Replaces
  /// them by what they bring about.
  virtual void answer(std::size_t owner, std::vector<Answer>& answers) = 0;

  /// `share_of(mover)` gives its owner and its body, if it answers at all.
  void add_contact(const Contact<Real>& contact, const Vector<Real>& guess, const auto& share_of) {
    const Vector<Real>& n = contact.normal;
    std::array<Vector<Real>, 3>& frame = frames_.emplace_back();
    frame[0] = n;
    if (contact.friction > 0) {
      frame[1] = normalised(cross(n, Vector<Real>::unit(abs(n.x) < Real(0.5) ? 0 : 1)));
      frame[2] = cross(n, frame[1]);
    }
    const double w =
        ToDouble::of(contact.friction > 0 ? std::max(contact.w_n, contact.w_t) : contact.w_n);
    laws.push_back(
        {.first = impulses.size(), .w = w > 0 ? w : 1, .friction = Wide(contact.friction)});
    for (std::size_t i = 0; i < laws.back().size(); ++i) {
      impulses.push_back(Wide(dot(guess, frame[i])));
      Line& line = lines.emplace_back();
      for (const Term<Real>& term : contact.terms) {
        std::optional<Share> share = share_of(term.mover);
        if (!share) continue;
        const Vector<double> along = ToDouble::of(term.weight) * ToDouble::of(frame[i]);
        share->jacobian = {along,
                           term.is_body ? cross(ToDouble::of(term.arm), along) : Vector<double>{}};
        line.shares.push_back(*share);
      }
    }
  }

  void put_velocity(std::size_t contact, const Vector<Real>& velocity, std::vector<Wide>& u) const {
    for (std::size_t i = 0; i < laws[contact].size(); ++i)
      u[laws[contact].first + i] = Wide(dot(velocity, frames_[contact][i]));
  }

  /// Solves an island's matrix of one stage of length h, for impulses on its bodies. Its unknowns
  /// are each body's shift, and the p of δQ = ½ Q p, which changes Ω by p (1 − h Ω/2)/h.
  static void answer_by(StageMatrix& matrix, const World<Real>& world, double h, bool is_stage,
                        std::vector<Answer>& answers) {
    // A contact sees Ω, and exerts its moment, through the starting orientation: Q (1 − h Ω/2).
    const auto back = [&](std::size_t i) {
      return Quaternion<double>{
          1, (is_stage ? -h / 2 : 0) * ToDouble::of(world.bodies[i].angular_velocity)};
    };
    std::vector<double> unknowns(matrix.size());
    for (std::size_t i = 0; i < answers.size(); ++i) {
      double* own = &unknowns[matrix.body_index(i, 0)];
      for (std::size_t k = 0; k < 3; ++k) own[k] = answers[i].velocity.linear[k] / h;
      if (!world.bodies[i].turnable) continue;
      const Vector<double> torque = rotate_back(
          ToDouble::of(world.bodies[i].orientation),
          answers[i].turn + rotate_back(normalised(back(i)), answers[i].velocity.angular));
      for (std::size_t k = 0; k < 3; ++k) own[3 + k] = torque[k] / h;
    }
    matrix.solve(unknowns);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const double* own = &unknowns[matrix.body_index(i, 0)];
      answers[i] = {{Vector<double>{own[0], own[1], own[2]} / h}};
      if (!world.bodies[i].turnable) continue;
      answers[i].turn = rotate(ToDouble::of(world.bodies[i].orientation),
                               Vector<double>{own[3], own[4], own[5]} / h);
      answers[i].velocity.angular = rotate(
          normalised(back(i)), (Quaternion<double>{own[6] / h, answers[i].turn} * back(i)).vec);
    }
  }

 private:
  std::vector<std::array<Vector<Real>, 3>> frames_;  ///< each contact's normal, and two across it
  std::vector<Answer> answers_;
};

}  // namespace reference
