#pragma once

// What Scrutiny asks of radau's substeps: where to cut them, and what to note.

#include <algorithm>
#include <utility>
#include <vector>

#include "contact/contact.hpp"
#include "contact/threshold.hpp"
#include "model/conversion.hpp"

namespace reference {

template <class Real>
class ContactWatch {
 public:
  ContactWatch(const Model<Real>& model, const Scrutiny& scrutiny, const Real& h)
      : length_(scrutiny.event_length), whole_(ToDouble::of(h)) {
    if (!scrutiny.keeps_times) return;
    for (const Kick<Real>& kick : model.kicks) stops_.push_back(kick.time);
    for (const SoftKick<Real>& kick : model.soft_kicks) stops_.push_back(kick.time);
    for (const Curve<Real>& curve : model.curves) {
      for (const auto& point : curve.points) stops_.push_back(point[0]);
    }
    std::ranges::sort(stops_);
  }

  Survey survey;

  /// The first kick or corner after `from`, or `to` if that comes sooner.
  [[nodiscard]] Real next_stop(const Real& from, const Real& to) const {
    const auto stop = std::ranges::lower_bound(stops_, from + slack());
    return stop != stops_.end() && *stop < to - slack() ? *stop : to;
  }
  /// Times that differ by less are the same.
  [[nodiscard]] Real slack() const { return Real(0x1p-26 * whole_); }

  /// The fastest approach among the rigid contacts that will close in this substep. One that bears
  /// a load approaches a little whenever it slides on a curve, and that does not count.
  [[nodiscard]] double approach(const std::vector<Contact<Real>>& contacts,
                                const Twists<Real>& velocities, const Real& h) const {
    double fastest = 0;
    for (const Contact<Real>& contact : contacts) {
      if (!contact.is_rigid()) continue;
      const Real u_n = contact.normal_velocity(velocities);
      const bool is_new = contact.recalled == Vector<Real>{} && contact.gap > least_length<Real>();
      if (contact.gap + h * u_n < 0 &&
          (is_new || -u_n * h > 4 * Real(whole_) * contact.w_n * contact.load))
        fastest = std::max(fastest, ToDouble::of(-u_n));
    }
    return fastest;
  }

  /// How far a rigid contact of a group that bore no force would close in a free substep, as a
  /// speed. So little that half of it might be let pass counts as nothing: the pair would never
  /// come to rest.
  [[nodiscard]] static double breach(const Contact<Real>& contact, const Real& depth,
                                     const Real& h) {
    const bool counts =
        contact.is_rigid() && contact.is_fresh() && depth > 16 * least_length<Real>();
    return counts ? ToDouble::of(depth / h) : 0;
  }

  /// The fastest slip at a rigid contact that stops or turns round between two sets of velocities.
  /// `last` are the contacts that bore a force in the substep before.
  [[nodiscard]] double stopped_slip(const std::vector<Contact<Real>>& contacts,
                                    const std::vector<ContactState<Real>>& last,
                                    const Twists<Real>& before, const Twists<Real>& after) const {
    const auto pair_of = [](const auto& contact) { return std::pair(contact.a, contact.b); };
    const auto slipped = [](const ContactState<Real>& kept) {
      return norm(across(kept.velocity, kept.normal)) > least_speed<Real>();
    };
    double fastest = 0;
    for (const Contact<Real>& c : contacts) {
      const Vector<Real> friction = across(c.recalled, c.normal);
      if (length_ == 0 || !c.is_rigid() || c.friction == 0 || friction == Vector<Real>{}) continue;
      const Vector<Real> way = -normalised(friction);
      if (dot(way, c.velocity(after)) <= least_speed<Real>() &&
          std::any_of(std::ranges::lower_bound(last, pair_of(c), {}, pair_of),
                      std::ranges::upper_bound(last, pair_of(c), {}, pair_of), slipped))
        fastest = std::max(fastest, ToDouble::of(dot(way, c.velocity(before))));
    }
    return fastest;
  }

  /// Whether an event of that speed is still to be located within a substep.
  [[nodiscard]] bool must_cut(double speed, const Real& h) const {
    return length_ > 0 && speed * ToDouble::of(h) > length_ && ToDouble::of(h) > 0x1p-36 * whole_;
  }

  void note_gaps(const std::vector<Contact<Real>>& contacts) {
    for (const Contact<Real>& contact : contacts)
      survey.least_gap = std::min(survey.least_gap, ToDouble::of(contact.gap));
  }

  void note_impact(const Real& start, const Real& h, double speed, const Twists<Real>& before,
                   const Twists<Real>& after) {
    double jump = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
      jump = std::max({jump, norm(ToDouble::of(after[i].linear - before[i].linear)),
                       norm(ToDouble::of(after[i].angular - before[i].angular))});
    }
    survey.impacts.push_back({ToDouble::of(start), ToDouble::of(h), speed, jump});
    survey.has_touched = true;
  }

 private:
  using ToDouble = Conversion<double, Real>;

  double length_;
  double whole_;  ///< the length of a substep that has not been cut
  std::vector<Real> stops_;
};

}  // namespace reference
