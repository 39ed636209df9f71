#include "exact/contact/estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "exact/disagreement.hpp"

namespace reference {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

using Field = double ErrorEstimate::*;
using Series = std::vector<ErrorEstimate>;  // [frame]
constexpr std::array<Field, 4> kFields{&ErrorEstimate::position, &ErrorEstimate::velocity,
                                       &ErrorEstimate::force, &ErrorEstimate::break_time};

ErrorEstimate difference(const State<double>& a, const State<double>& b) {
  Disagreement<double> disagreement;
  disagreement.include(a, b);
  return disagreement.largest();
}

/// Each frame's difference, or the largest before it that lasted. Velocities and forces jump, so
/// one frame that falls on a jump says nothing of those after it.
Series differences(const std::vector<State<double>>& a, const std::vector<State<double>>& b) {
  Series series(a.size());
  for (std::size_t f = 0; f < a.size(); ++f) series[f] = difference(a[f], b[f]);
  for (const Field field : kFields) {
    const bool jumps = field == &ErrorEstimate::velocity || field == &ErrorEstimate::force;
    double lasting = 0;
    for (std::size_t f = 0; f < a.size(); ++f) {
      const double own = series[f].*field;
      lasting =
          std::max(lasting, jumps && f + 1 < a.size() ? std::min(own, series[f + 1].*field) : own);
      series[f].*field = std::max(own, lasting);
    }
  }
  return series;
}

/// Adds `share` of `to − from` to the poses, or else to the velocities.
void extend(State<double>& state, const State<double>& from, const State<double>& to, double share,
            Field field) {
  const auto add = [share](auto& sum, const auto& a, const auto& b) { sum += share * (b - a); };
  const bool is_pose = field == &ErrorEstimate::position;
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    BodyState<double>& body = state.bodies[i];
    const BodyState<double>& a = from.bodies[i];
    const BodyState<double>& b = to.bodies[i];
    if (!is_pose) {
      add(body.velocity, a.velocity, b.velocity);
      add(body.angular_velocity, a.angular_velocity, b.angular_velocity);
      continue;
    }
    add(body.position, a.position, b.position);
    add(body.orientation.w, a.orientation.w, b.orientation.w);
    add(body.orientation.vec, a.orientation.vec, b.orientation.vec);
    body.orientation = normalised(body.orientation);
  }
  const auto member = is_pose ? &ParticleState<double>::position : &ParticleState<double>::velocity;
  for (std::size_t d = 0; d < state.particles.size(); ++d) {
    for (std::size_t i = 0; i < state.particles[d].size(); ++i)
      add(state.particles[d][i].*member, from.particles[d][i].*member, to.particles[d][i].*member);
  }
  for (std::size_t i = 0; is_pose && i < state.joints.size(); ++i) {
    JointState<double>& joint = state.joints[i];
    add(joint.counted_angle, from.joints[i].counted_angle, to.joints[i].counted_angle);
    add(joint.offset, from.joints[i].offset, to.joints[i].offset);
    joint.angle = std::remainder(joint.counted_angle, 2 * std::numbers::pi);
  }
  for (std::size_t i = 0; is_pose && i < state.row_angles.size(); ++i) {
    for (std::size_t j = 0; j < state.row_angles[i].size(); ++j)
      add(state.row_angles[i][j], from.row_angles[i][j], to.row_angles[i][j]);
  }
}

/// What takes an error of order 1 out of the finer of two runs: Richardson's extrapolation.
double share_for(const Rung& coarse, const Rung& fine) {
  return coarse.substeps / (fine.substeps - coarse.substeps);
}

std::vector<State<double>> extrapolated(const Rung& coarse, const Rung& fine) {
  std::vector<State<double>> states = fine.states;
  for (std::size_t f = 0; f < states.size(); ++f) {
    for (const Field field : {&ErrorEstimate::position, &ErrorEstimate::velocity})
      extend(states[f], coarse.states[f], fine.states[f], share_for(coarse, fine), field);
  }
  return states;
}

double speed_in(const State<double>& state) {
  double speed = 0;
  for (const BodyState<double>& body : state.bodies)
    speed = std::max({speed, norm(body.velocity), norm(body.angular_velocity)});
  for (const auto& mesh : state.particles) {
    for (const ParticleState<double>& particle : mesh)
      speed = std::max(speed, norm(particle.velocity));
  }
  return speed;
}

Part furthest_apart(const State<double>& a, const State<double>& b) {
  Part part;
  double largest = -1;
  const auto consider = [&](double distance, const Part& owner) {
    if (distance <= largest) return;
    largest = distance;
    part = owner;
  };
  for (std::size_t i = 0; i < a.bodies.size(); ++i) {
    consider(norm(a.bodies[i].position - b.bodies[i].position) +
                 norm(a.bodies[i].orientation.vec - b.bodies[i].orientation.vec),
             {PartKind::body, i});
  }
  for (std::size_t d = 0; d < a.particles.size(); ++d) {
    for (std::size_t i = 0; i < a.particles[d].size(); ++i)
      consider(norm(a.particles[d][i].position - b.particles[d][i].position),
               {PartKind::deformable, d});
  }
  return part;
}

/// The differences between a ladder's runs, the finest pair's first.
class Steps {
 public:
  explicit Steps(std::span<const Rung> rungs) {
    for (std::size_t k = rungs.size() - 1; k > 0; --k)
      series_.push_back(differences(rungs[k].states, rungs[k - 1].states));
  }

  /// At order 1 the finest run's error is the last difference. Impacts make it irregular, so the
  /// earlier ones count too, as they would have shrunk at that order.
  [[nodiscard]] double error(std::size_t frame, Field field) const {
    const double margin = !shrinks(frame, field) ? 10 : series_.size() < 3 ? 4 : 3;
    return margin * std::max(series_[0][frame].*field, earlier(frame, field) / 2);
  }

  [[nodiscard]] bool shrinks(std::size_t frame, Field field) const {
    return series_[0][frame].*field <= 0.8 * earlier(frame, field);
  }

  [[nodiscard]] double last(std::size_t frame) const { return series_[0][frame].position; }

 private:
  [[nodiscard]] double earlier(std::size_t frame, Field field) const {
    return std::max(series_[1][frame].*field,
                    series_.size() > 2 ? series_[2][frame].*field / 2 : 0);
  }

  std::vector<Series> series_;
};

/// What all runs may have in common: rounding, the 2⁻⁴⁰ m that a gap may be under 0, how well
/// events were located, and for those that were not, a substep's delay.
Series shared_errors(const Model<double>& model, const LadderPlan& plan, const Rung& finest,
                     double& floor) {
  const double dt = model.settings.dt;
  const double h = dt / finest.substeps;
  Series series(finest.states.size());
  double length = 0;
  double speed = speed_in(finest.states[0]);
  double gain = 0;
  double impacts = 0;
  double missed = 0;  // the speed that forces gave while located impacts were waited for
  double force = 0;
  for (std::size_t f = 1; f < series.size(); ++f) {
    const State<double>& state = finest.states[f];
    const ErrorEstimate change = difference(state, finest.states[f - 1]);
    length = std::max(length, extent_of(model, state));
    speed = std::max({speed, speed_in(state), change.position / dt});
    gain = std::max(gain, change.velocity / dt);
    force = std::max(force, change.force);
    impacts += static_cast<double>(state.survey.impacts.size());
    for (const Impact& impact : state.survey.impacts) {
      if (finest.event_length > 0 && impact.speed > 0)
        missed += std::min(impact.h * gain, impact.jump);
    }
    const double steps = static_cast<double>(f) * finest.substeps;
    const double rounding = 16 * kEpsilon * length;
    const bool waits = plan.has_unlocated_events() || (impacts > 0 && finest.event_length == 0);
    const double delay = waits ? h : 0;
    const double located = impacts * (0x1p-38 + 2 * finest.event_length);
    floor = rounding * steps + 0x1p-38 + located;
    // Every run places an impact late alike, and each later bounce adds to that delay.
    const double late =
        change.position > rounding || !state.survey.impacts.empty() ? 8 * missed : 0;
    series[f] = {.position = floor + delay * speed,
                 .velocity = rounding / h + 16 * kEpsilon * speed * steps + located / dt + late +
                             delay * gain,
                 .force = 0x1p-36 * force,
                 .break_time = delay};
  }
  return series;
}

/// If a frame may be on either side of an impact, its velocities and forces may be those of the
/// other side.
void allow_for_jumps(const LadderPlan& plan, const Rung& finest, double dt, Series& errors) {
  const std::vector<State<double>>& states = finest.states;
  for (std::size_t f = 1; f < states.size(); ++f) {
    const std::size_t next = std::min(f + 1, states.size() - 1);
    const double time = static_cast<double>(f) * dt;
    double jump = 0;
    for (std::size_t near = f; near <= next; ++near) {
      for (const Impact& impact : states[near].survey.impacts) {
        const double wait = std::max(impact.time - time, time - impact.time - impact.h);
        if (wait <= impact.h || wait * impact.speed <= 4 * errors[f].position) jump += impact.jump;
      }
    }
    // `explicit` notes no impacts, so any change in the contacts stands for one.
    const auto differs = [&](std::size_t near) {
      return states[near].contacts.size() != states[f].contacts.size();
    };
    if (jump == 0 && !(plan.is_explicit() && (differs(f - 1) || differs(next)))) continue;
    const ErrorEstimate before = difference(states[f], states[f - 1]);
    const ErrorEstimate after = difference(states[f], states[next]);
    errors[f].velocity += plan.is_explicit() ? std::max(before.velocity, after.velocity) : jump;
    errors[f].force += std::max(before.force, after.force);
  }
}

}  // namespace

Estimate::Estimate(const Model<double>& model, const LadderPlan& plan, std::span<const Rung> rungs,
                   double size)
    : states(rungs.back().states), errors(shared_errors(model, plan, rungs.back(), floor)) {
  const Rung& finest = rungs.back();
  const Rung& second = rungs[rungs.size() - 2];
  const Steps steps(rungs);
  Series last_change;
  Series earlier_change;
  if (rungs.size() == 4 && !plan.has_unlocated_events()) {
    const std::vector<State<double>> middle = extrapolated(rungs[1], rungs[2]);
    last_change = differences(extrapolated(second, finest), middle);
    earlier_change = differences(middle, extrapolated(rungs[0], rungs[1]));
  }
  for (std::size_t f = 1; f < states.size(); ++f) {
    for (const Field field : kFields) {
      double error = steps.error(f, field);
      // The order is 1, and regular, if three extrapolations agree far better than the runs do.
      if (!last_change.empty() &&
          (field == &ErrorEstimate::position || field == &ErrorEstimate::velocity)) {
        const double left = 4 * std::max(last_change[f].*field, earlier_change[f].*field / 2);
        if (left < error / 4) {
          extend(states[f], second.states[f], finest.states[f], share_for(second, finest), field);
          error = left;
        }
      }
      errors[f].*field += error;
    }
    errors[f].position = std::max(errors[f].position, errors[f - 1].position);
    if (remarks.empty() && steps.last(f) > size / 16 &&
        !steps.shrinks(f, &ErrorEstimate::position)) {
      remarks.push_back({Remark::Kind::sensitive, states[f].time,
                         furthest_apart(finest.states[f], second.states[f])});
    }
  }
  allow_for_jumps(plan, finest, model.settings.dt, errors);
}

// A contact's velocity may be out by the sum of what each substep left open. The stray run shows
// what the later motion makes of some of that.
void Estimate::allow_for_freedom(const Rung& probe, const Rung& stray, double dt, bool lasts) {
  Series open(errors.size());
  Disagreement<double> strayed;
  for (std::size_t f = 1; f < errors.size(); ++f) {
    open[f] = open[f - 1];
    if (f < probe.states.size() && probe.states[f].freedom) {
      const Freedom& freedom = *probe.states[f].freedom;
      open[f].velocity += freedom.speed * std::max(1.0, freedom.size > 0 ? 1 / freedom.size : 0);
    }
    open[f].position += dt * open[f].velocity;
  }
  bool is_said = !lasts || open.back().position <= errors.back().position / 4;
  for (std::size_t f = 1; f < errors.size(); ++f) {
    if (f < std::min(probe.states.size(), stray.states.size()))
      strayed.include(probe.states[f], stray.states[f]);
    for (const Field field : kFields)
      errors[f].*field += std::max(open[f].*field, 3 * (strayed.largest().*field));
    if (is_said || open[f].velocity <= open.back().velocity / 64) continue;
    const Freedom& freedom = *probe.states[f].freedom;
    std::erase_if(remarks, [&](const Remark& remark) {
      return remark.kind == Remark::Kind::sensitive && remark.time >= states[f].time;
    });
    remarks.insert(remarks.begin(),
                   {Remark::Kind::not_unique, states[f - 1].time, freedom.b, freedom.a});
    is_said = true;
  }
}

}  // namespace reference
