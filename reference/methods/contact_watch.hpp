#pragma once

// What Scrutiny asks of radau's substeps: where to cut them, and what to note.

#include <algorithm>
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
      if (contact.gap + h * u_n < 0 && -u_n * h > 4 * Real(whole_) * contact.w_n * contact.load)
        fastest = std::max(fastest, ToDouble::of(-u_n));
    }
    return fastest;
  }

  /// The largest change of speed by a rigid contact that has just closed, or whose friction has
  /// turned round.
  [[nodiscard]] double surprise(const std::vector<Contact<Real>>& contacts,
                                const std::vector<Vector<Real>>& impulses,
                                const Twists<Real>& velocities) const {
    double largest = 0;
    for (std::size_t i = 0; length_ > 0 && i < contacts.size(); ++i) {
      const Contact<Real>& c = contacts[i];
      if (!c.is_rigid()) continue;
      const Vector<Real> slip = across(c.velocity(velocities), c.normal);
      if (c.is_fresh() || (dot(slip, c.recalled) > 0 && norm(slip) > least_speed<Real>()))
        largest = std::max(largest, ToDouble::of(c.w_n * norm(impulses[i])));
    }
    return largest;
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
