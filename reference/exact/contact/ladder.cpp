#include "exact/contact/ladder.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "contact/finder.hpp"
#include "model/conversion.hpp"

namespace reference {
namespace {

/// Far below this, a gap is lost in the 2⁻⁴⁰ m that it may be under 0.
constexpr double kLeastEventLength = 0x1p-37;
constexpr double kMostBudgets = 4;
constexpr double kMostBytes = 0x1p27;

/// A point of the model near which to compute, if it is far from the origin.
Vector<Precise> origin_for(const Model<Precise>& model) {
  const auto body = std::ranges::find(model.bodies, BodyKind::dynamic, &Body<Precise>::kind);
  Vector<Precise> point;
  if (body != model.bodies.end()) {
    point = body->position;
  } else if (!model.deformables.empty() && !model.deformables[0].particles.empty()) {
    point = model.deformables[0].particles[0].position;
  }
  return norm(point) < 16 ? Vector<Precise>{} : point;
}

Model<double> centred(Model<Precise> model, const Vector<Precise>& origin) {
  for (Body<Precise>& body : model.bodies) body.position -= origin;
  for (Collider<Precise>& collider : model.colliders) {
    collider.position -= origin;
    if (collider.shape != Shape::plane) continue;
    const Vector<Precise> normal =
        normalised(rotate(normalised(collider.orientation), collider.normal));
    collider.position = dot(collider.position, normal) * normal;
  }
  for (Deformable<Precise>& mesh : model.deformables) {
    for (Particle<Precise>& particle : mesh.particles) {
      particle.position -= origin;
      particle.rest_position -= origin;
    }
  }
  return Conversion<double, Precise>::of(model);
}

/// Runs whose substeps begin at the same times would place an event alike, and err alike.
double after(double substeps) { return substeps == 1 ? 2 : 2 * substeps + 1; }

/// Only redundant contacts, which rigid shapes have, leave forces open for friction to act on.
bool may_be_free(const State<double>& state) {
  const auto is_rigid = [](const ContactState<double>& contact) {
    return contact.features.kind == FeatureKind::rigid;
  };
  return !state.survey.impacts.empty() || std::ranges::count_if(state.contacts, is_rigid) > 1;
}

/// About how many bytes a frame takes.
double frame_bytes(const Model<double>& model) {
  std::size_t parts = 4 + 4 * model.bodies.size() + model.joints.size();
  for (const Deformable<double>& mesh : model.deformables) parts += mesh.particles.size() / 2;
  return 128 * static_cast<double>(parts);
}

std::string rounded(double value) {
  std::ostringstream text;
  text.precision(2);
  text << value;
  return text.str();
}

}  // namespace

Ladder::Ladder(const Model<Precise>& model, const Accuracy& accuracy)
    : accuracy_(accuracy),
      origin_(origin_for(model)),
      model_(centred(model, origin_)),
      dt_(model.settings.dt),
      frames_(accuracy.frames > 0 ? accuracy.frames : 60) {
  const ContactFinder<double> finder(model_);
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < finder.movers(); ++i) {
    const std::optional<Extent<double>>& extent = finder.extent(i);
    if (!extent || extent->is_static) continue;
    if (extent->size > 0) least = std::min(least, extent->size);
    unseen_gap_ = std::min(unseen_gap_, extent->size / 128);
  }
  if (least < HUGE_VAL) size_ = least;
  // Of frames that have not been named, nothing can be known to stay apart.
  const bool knows_end = accuracy.frames > 0;
  if (!knows_end || !is_far_from_touching(model)) solve(knows_end);
}

State<Precise> Ladder::state(std::int64_t frame) {
  if (frame > frames_) {
    frames_ = 2 * frame;
    solve(false);
  }
  const State<double>& own = estimate_->states[static_cast<std::size_t>(frame)];
  State<Precise> state = Conversion<Precise, double>::of(own);
  state.collider_forces = Conversion<Precise, double>::of(own.collider_forces);
  state.time = frame * dt_;
  move_by(origin_, state);
  return state;
}

Rung Ladder::run(const LadderPlan& plan, double substeps, Scrutiny scrutiny, double most_work,
                 bool stops_at_touch) {
  scrutiny.most_work = static_cast<std::int64_t>(std::max(most_work, 1.0));
  Rung rung(model_, plan, {frames_, substeps, scrutiny, stops_at_touch});
  work_ += rung.work;
  return rung;
}

bool Ladder::affords(const LadderPlan& plan, double substeps) const {
  return substeps * plan.substep_work() * static_cast<double>(frames_) <= kMostBudgets * budget();
}

bool Ladder::is_far_from_touching(const Model<Precise>& given) {
  if (!starts_clear(model_)) return false;
  const LadderPlan plan(model_, duration(), false);
  std::vector<State<double>> pilot;
  if (affords(plan, plan.first_substeps())) {
    Rung rung = run(plan, plan.first_substeps(), {}, budget() / 4, true);
    if (rung.survey().least_gap < HUGE_VAL) return false;
    pilot = std::move(rung.states);
  }
  try {
    return stays_clear(given, model_, origin_, pilot, accuracy_, work_);
  } catch (const NoExactSolution&) {
    return false;
  }
}

void Ladder::solve(bool may_find_no_touch) {
  if (frame_bytes(model_) * static_cast<double>(frames_) > kMostBytes)
    throw NoExactSolution(NoExactSolution::Reason::unresolved,
                          "with contact, each of its runs would take over 128 MiB to hold");
  std::vector plans{LadderPlan(model_, duration(), false)};
  if (plans[0].frequency() > 0) plans.emplace_back(model_, duration(), true);
  // Springs alone may turn out to ring only in free flight, where radau is of order 5.
  if (!model_.deformables.empty() && plans.back().least_work() < plans[0].least_work())
    std::swap(plans.front(), plans.back());
  if (std::ranges::none_of(plans,
                           [&](const LadderPlan& plan) { return climb(plan, may_find_no_touch); }))
    throw NoExactSolution(NoExactSolution::Reason::unresolved, trouble_);
  if (estimate_ && std::ranges::any_of(estimate_->states, may_be_free)) seek_freedom();
}

/// Where events are too many to locate, as in a pile that clatters, the runs go on without.
Rung Ladder::next_rung(const LadderPlan& plan, double substeps, double most_work) {
  if (event_length_ == 0 || plan.is_explicit()) return run(plan, substeps, {}, most_work);
  Rung rung = run(plan, substeps, {.event_length = event_length_}, most_work);
  event_length_ = std::max(event_length_ / 16, kLeastEventLength);
  return rung;
}

bool Ladder::climb(const LadderPlan& plan, bool may_find_no_touch) {
  const auto before = static_cast<double>(work_);
  const auto left = [&](double budgets) {
    return budgets * budget() - (static_cast<double>(work_) - before);
  };
  const auto frames = static_cast<double>(frames_);
  const std::string too_dear =
      "its contacts are too many, or its run too long, to follow within the work budget of " +
      std::to_string(accuracy_.work_budget);
  const std::string too_fast = "it can ring at " + rounded(plan.frequency()) +
                               " rad/s, and no substep that the work budget of " +
                               std::to_string(accuracy_.work_budget) +
                               " allows would follow that through its contacts";
  std::vector<Rung> rungs;
  std::optional<Estimate> estimate;
  event_length_ = 0x1p-22 * size_;
  trouble_ = plan.is_explicit() ? too_fast : too_dear;
  double each = plan.substep_work() * frames /
                (plan.is_explicit() ? 1 : 8);  // a run's, for a substep a frame
  double resolving = plan.resolving_substeps(model_.deformables.empty() ? 0 : duration() / 2);
  for (double substeps = plan.first_substeps(); substeps < 1e9; substeps = after(substeps)) {
    // Three runs are needed, the finest of which resolves the motion. More must fit one budget.
    const double runs_due = std::max(1.0, 3 - static_cast<double>(rungs.size()));
    const double due =
        each * std::max((std::exp2(runs_due) - 1) * substeps, 2 * resolving - substeps);
    const double allowed = left(estimate ? 1 : kMostBudgets);
    if (estimate ? each * substeps > allowed : due > allowed) {
      if (resolving > 4 * substeps) trouble_ = too_fast;
      break;
    }
    const bool tries_locating = rungs.empty() && event_length_ > 0 && !plan.is_explicit();
    Rung rung = next_rung(plan, substeps,
                          tries_locating ? budget() / 6
                          : estimate     ? 1.5 * allowed
                                         : allowed / runs_due);
    const auto has_impacts = [](const State<double>& state) {
      return !state.survey.impacts.empty();
    };
    if (rung.end == Rung::End::out_of_work && tries_locating) {
      event_length_ = 0;
      rung = next_rung(plan, substeps, left(kMostBudgets) / 6);
    }
    if (rung.end == Rung::End::out_of_work) break;
    if (rung.end == Rung::End::broken) {
      trouble_ = "at " + rounded(substeps) + " substeps, in frame " +
                 std::to_string(rung.states.size()) + ", " + rung.trouble;
      each = std::max(each, static_cast<double>(rung.work) / substeps);
      rungs.clear();
      estimate.reset();
      continue;
    }
    // What locating events costs does not grow with the substeps.
    const auto grown = static_cast<double>(rung.work - (rungs.empty() ? 0 : rungs.back().work));
    each = !std::ranges::any_of(rung.states, has_impacts) || rung.event_length == 0
               ? static_cast<double>(rung.work) / substeps
           : rungs.empty()
               ? each
               : (static_cast<double>(rung.work) + 2 * std::max(grown, 0.0)) / after(substeps);
    resolving = plan.resolving_substeps(rung.survey().damped_time);
    if (rungs.size() == 4) rungs.erase(rungs.begin());
    rungs.push_back(std::move(rung));
    if (rungs.size() < 3 || substeps < resolving) continue;
    estimate.emplace(model_, plan, rungs, size_);
    const double error = estimate->errors.back().position;
    const Survey& survey = rungs.back().survey();

    if (!survey.has_touched &&
        4 * error * std::max(1.0, 16 * size_) < std::min(survey.least_gap, unseen_gap_) &&
        may_find_no_touch)
      return true;
    if (rungs.size() == 4 && survey.has_touched &&
        error <= std::max(accuracy_.tolerance * size_, 4 * estimate->floor) &&
        rungs[0].event_length <= std::max(accuracy_.tolerance * size_, kLeastEventLength) * 4096)
      break;
  }
  if (!estimate) return false;
  estimate_ = std::move(estimate);
  return true;
}

// A substep may leave open a velocity that shrinks with it, as while a block tips from one edge to
// the next. So what a coarse run finds is measured again by a finer one.
void Ladder::seek_freedom() {
  const LadderPlan plan(model_, duration(), false);
  const auto freedom_in = [](const Rung& rung) {
    double sum = 0;
    for (const State<double>& state : rung.states) sum += state.freedom ? state.freedom->speed : 0;
    return sum;
  };
  Scrutiny scrutiny{.seeks_freedom = true, .event_length = event_length_ > 0 ? 0x1p-20 * size_ : 0};
  if (!affords(plan, after(plan.first_substeps()))) {
    estimate_->remarks.push_back({Remark::Kind::unexamined});
    return;
  }
  Rung probe = run(plan, after(plan.first_substeps()), scrutiny, budget());
  if (probe.end != Rung::End::complete)
    estimate_->remarks.push_back({Remark::Kind::unexamined, probe.states.back().time});
  const double coarse = freedom_in(probe);
  if (coarse == 0) return;
  if (static_cast<double>(probe.work) < budget() / 8) {
    Rung finer = run(plan, after(after(probe.substeps)), scrutiny, budget());
    if (finer.end == Rung::End::complete) probe = std::move(finer);
  }
  scrutiny.strays = true;
  const Rung stray = run(plan, probe.substeps, scrutiny, 2 * static_cast<double>(probe.work));
  estimate_->allow_for_freedom(probe, stray, model_.settings.dt, freedom_in(probe) > coarse / 4);
}

}  // namespace reference
