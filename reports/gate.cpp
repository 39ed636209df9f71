#include "gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <tuple>

#include "escape.hpp"

namespace reports {
namespace {

long double size_of(const std::string& figure) { return std::strtold(figure.c_str(), nullptr); }

bool differ(const std::string& a, const std::string& b) {
  return a != b && (a.empty() || b.empty() || size_of(a) != size_of(b));
}

// Growth of exactly the slack is allowed, though neither is exact in binary.
bool exceeds(const std::string& figure, const std::string& other, double slack) {
  return size_of(figure) - size_of(other) > slack * (1 + 1e-12L) * size_of(other);
}

std::string growth(const std::string& before, const std::string& after) {
  if (size_of(before) == 0) return "it was exact";
  const auto ratio = static_cast<double>(size_of(after) / size_of(before));
  if (!std::isfinite(ratio) || !std::isfinite(size_of(before))) return "";
  return ratio >= 2 ? fmt::format("{:.3g} times as large", ratio)
                    : fmt::format("{:+.3g}%", 100 * (ratio - 1));
}

void remark(Change& change, const std::string& text) {
  if (!text.empty()) change.note += (change.note.empty() ? "" : "; ") + text;
}

Change appeared(const Check& now) {
  const bool fails = now.status == Status::fail;
  return {now.id,
          fails ? Shift::worse : Shift::appeared,
          "",
          now.measured,
          now.unit,
          fails ? "it is new, and fails" : now.status == Status::unsupported ? "unsupported" : ""};
}

Change vanished(const Check& old, std::string why) {
  // One that never had a figure takes nothing away with it.
  const Shift shift = old.status == Status::unsupported ? Shift::changed : Shift::vanished;
  return {old.id, shift, old.measured, "", old.unit, std::move(why)};
}

Shift shift_between(const Check& old, const Check& now, double slack) {
  const bool both_measured = !old.measured.empty() && !now.measured.empty();
  if (now.status == Status::fail && old.status != Status::fail) return Shift::worse;
  if (both_measured && exceeds(now.measured, old.measured, slack)) return Shift::worse;
  if (old.status == Status::fail && now.status == Status::pass) return Shift::better;
  const bool was_lost =
      both_measured && std::isinf(size_of(old.measured)) && std::isfinite(size_of(now.measured));
  if (was_lost || (both_measured && exceeds(old.measured, now.measured, slack)))
    return Shift::better;
  return Shift::changed;
}

std::optional<Change> change_between(const Check& old, const Check& now, double slack) {
  const auto is_unsupported = [](const Check& check) {
    return check.status == Status::unsupported;
  };
  if (is_unsupported(old)) return is_unsupported(now) ? std::nullopt : std::optional(appeared(now));
  if (is_unsupported(now)) return vanished(old, "it is now unsupported");
  if (as_utf8(old.unit) != as_utf8(now.unit))
    return vanished(
        old, fmt::format("its unit is now '{}', so the figures cannot be compared", now.unit));

  Change change{now.id, shift_between(old, now, slack), "", now.measured, now.unit};
  if (differ(old.measured, now.measured)) {
    change.before = old.measured;
    if (!old.measured.empty() && !now.measured.empty())
      remark(change, growth(old.measured, now.measured));
  }
  if (old.status != now.status)
    remark(change, fmt::format("was {}, is {}", name_of(old.status), name_of(now.status)));
  if (differ(old.bound, now.bound)) {
    const auto or_none = [](const std::string& bound) { return bound.empty() ? "none" : bound; };
    remark(change, fmt::format("its bound was {}, is {}", or_none(old.bound), or_none(now.bound)));
  }
  if (change.before.empty() && change.note.empty()) return std::nullopt;
  return change;
}

// Where the frame hashes first differ, as words to follow a sentence; none unless they can be
// compared.
std::string parting(const Case& old, const Case& now) {
  if (!old.frame_hashes || !now.frame_hashes ||
      old.frame_hashes->parts.size() != now.frame_hashes->parts.size())
    return "";
  const std::vector<std::string>& parts = now.frame_hashes->parts;
  const auto& [before, after] = std::tie(old.frame_hashes->marks, now.frame_hashes->marks);
  if (before.size() != after.size()) return "";
  std::string agreed;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const std::size_t colon = after[i].find(':');
    if (colon == std::string::npos || before[i].size() != after[i].size()) return "";
    const std::string frame = after[i].substr(0, colon);
    const auto differs = std::mismatch(after[i].begin(), after[i].end(), before[i].begin()).first;
    const auto at = static_cast<std::size_t>(differs - after[i].begin());
    if (at <= colon || parts.empty()) return "";
    if (at < after[i].size()) {
      const std::size_t part = (at - colon - 1) * parts.size() / (after[i].size() - colon - 1);
      return fmt::format("; first seen in frame {}{}: {}", frame, agreed, parts[part]);
    }
    agreed = fmt::format(" (frame {} is the same)", frame);
  }
  return "; the motion of its first run is the same";
}

std::optional<Change> change_between(const Case& old, const Case& now, bool same_bits) {
  const auto both_differ = [](const std::string& a, const std::string& b) {
    return !a.empty() && !b.empty() && a != b;
  };
  const auto hashes = [&](Shift shift, std::string Case::*hash, std::string note) {
    return Change{now.id, shift, old.*hash, now.*hash, "", std::move(note)};
  };
  const bool other_scene = both_differ(old.scene_hash, now.scene_hash);
  const bool other_bits = both_differ(old.state_hash, now.state_hash);
  if (same_bits && !old.state_hash.empty() && now.state_hash.empty())
    return hashes(Shift::vanished, &Case::state_hash, "state hash: there is none to compare");
  const Shift shift = same_bits && other_bits ? Shift::worse : Shift::changed;
  if (other_scene) {
    return hashes(shift, &Case::scene_hash,
                  shift == Shift::worse
                      ? "scene hash: the scene is not the same, nor is its state hash"
                      : "scene hash: the scene is not the same");
  }
  if (!other_bits) return std::nullopt;
  return hashes(shift, &Case::state_hash,
                "state hash: the same scene ends in other bits" + parting(old, now));
}

// By id as a file holds it, since one side has been through a file and the other may not have.
template <class T>
std::map<std::string, const T*> by_id(const std::vector<T>& items) {
  std::map<std::string, const T*> all;
  for (const T& item : items) all.emplace(as_utf8(item.id), &item);
  return all;
}

/// Tells a regression from what only looks like one, by the checks around it.
class Context {
 public:
  Context(const Results& baseline, const Results& now, double slack)
      : old_(by_id(baseline.checks)),
        now_(by_id(now.checks)),
        slack_(slack),
        is_other_revision_(baseline.made.solver_revision != now.made.solver_revision &&
                           as_utf8(baseline.made.solver) == as_utf8(now.made.solver)) {}

  /// The change of a check that the baseline has, with a milder shift if it is no regression.
  [[nodiscard]] Change reviewed(Change change) const {
    if (change.shift != Shift::worse && change.shift != Shift::vanished) return change;
    const auto [old, now] = both(change.id);
    const bool is_gone = now == nullptr || now->status == Status::unsupported;
    if (!is_gone && (now->status == Status::fail || change.shift == Shift::vanished)) return change;
    const auto soften = [&](Shift shift, const char* why) {
      change.shift = shift;
      remark(change, why);
    };
    if (is_gone) {
      if (is_too_accurate_for_an_order(*old))
        soften(Shift::better, "the error is now too small to have an order");
      else if (now == nullptr && now_runs_to_its_end(*old))
        soften(Shift::better, "the case now runs to its end");
    } else if (has_shrunk(error_behind(*old))) {
      soften(Shift::changed, "the error whose order this is has shrunk");
    } else if (is_rounding_noise(*old, *now)) {
      soften(Shift::changed, "this is rounding noise");
    }
    return change;
  }

 private:
  /// Either is null if its side lacks the check.
  struct Both {
    const Check* old = nullptr;
    const Check* now = nullptr;

    [[nodiscard]] bool have_figures() const {
      return old != nullptr && now != nullptr && !old->measured.empty() && !now->measured.empty() &&
             as_utf8(old->unit) == as_utf8(now->unit);
    }
  };

  [[nodiscard]] Both both(const std::string& id) const {
    const auto in = [key = as_utf8(id)](const std::map<std::string, const Check*>& checks) {
      const auto found = checks.find(key);
      return found == checks.end() ? nullptr : found->second;
    };
    return {in(old_), in(now_)};
  }

  [[nodiscard]] Both beside(const Check& check, const char* name) const {
    return both(fmt::format("{}/{}", case_of(check), name));
  }

  /// `NAME-error` for `NAME-order`, and a scene's `discretisation` for its `order`.
  [[nodiscard]] Both error_behind(const Check& order) const {
    if (order.id.ends_with("/order")) return beside(order, "discretisation");
    if (!order.id.ends_with("-order")) return {};
    return both(order.id.substr(0, order.id.rfind('-')) + "-error");
  }

  [[nodiscard]] bool has_shrunk(const Both& error) const {
    return error.have_figures() && shift_between(*error.old, *error.now, slack_) == Shift::better;
  }

  // An order is also lost when coarse runs blow up, or the error stops shrinking. `NAME-error`
  // tells these apart: it has a bound to pass only once it has reached its floor.
  [[nodiscard]] bool is_too_accurate_for_an_order(const Check& order) const {
    const Both error = error_behind(order);
    if (order.id.ends_with("/order")) return has_shrunk(error);
    return error.have_figures() && error.now->status == Status::pass &&
           !exceeds(error.now->measured, error.old->measured, slack_);
  }

  // These two checks exist only to say that a case stopped.
  [[nodiscard]] bool now_runs_to_its_end(const Check& old) const {
    if (old.status != Status::fail || !(old.id.ends_with("/run") || old.id.ends_with("/completes")))
      return false;
    const std::string prefix = as_utf8(fmt::format("{}/", case_of(old)));
    const auto first = now_.lower_bound(prefix);
    return first != now_.end() && first->first.starts_with(prefix) &&
           beside(old, "rest").now == nullptr;
  }

  [[nodiscard]] bool is_rounding_noise(const Check& old, const Check& now) const {
    if (now.kind == Kind::rounding) {
      // An error at its floor is of whichever run got there first, under any revision.
      const bool is_at_floor = now.id.ends_with("-error") || now.id.ends_with("-velocity");
      return (is_other_revision_ || is_at_floor) && old.status == Status::pass &&
             now.status == Status::pass && size_of(now.measured) <= size_of(old.bound);
    }
    // Any other distance can move by as much as rounding moved the two runs.
    const Both rounding = beside(now, "rounding");
    return is_other_revision_ && rounding.have_figures() && now.unit == rounding.now->unit &&
           rounding.old->status == Status::pass && rounding.now->status == Status::pass &&
           size_of(now.measured) - size_of(old.measured) <=
               size_of(rounding.old->measured) + size_of(rounding.now->measured);
  }

  std::map<std::string, const Check*> old_;
  std::map<std::string, const Check*> now_;
  double slack_;
  bool is_other_revision_;
};

void compare_checks(const Results& baseline, const Results& now, Comparison& comparison) {
  const Context context(baseline, now, comparison.slack);
  std::map<std::string, const Check*> unmatched = by_id(baseline.checks);
  for (const Check& check : now.checks) {
    const auto old = unmatched.extract(as_utf8(check.id));
    if (check.kind == Kind::timing) continue;
    if (!old) {
      comparison.changes.push_back(appeared(check));
      continue;
    }
    ++comparison.compared;
    if (const std::optional<Change> change = change_between(*old.mapped(), check, comparison.slack))
      comparison.changes.push_back(context.reviewed(*change));
  }
  for (const Check& old : baseline.checks) {
    if (old.kind != Kind::timing && unmatched.contains(as_utf8(old.id)))
      comparison.changes.push_back(context.reviewed(vanished(old, "it is no longer there")));
  }
}

std::vector<std::string> unlike_settings(const Provenance& old, const Provenance& now) {
  std::vector<std::string> notes;
  if (!old.solver.empty() && as_utf8(old.solver) != as_utf8(now.solver))
    notes.push_back(fmt::format("the baseline is of the solver {}, and these results of {}",
                                old.solver, now.solver));
  if (old.solver_revision != now.solver_revision) {
    notes.push_back(fmt::format(
        "the baseline is of solver revision {}, and these results of revision {}, so the last bits "
        "of fixed-point runs may differ",
        old.solver_revision, now.solver_revision));
  }
  if (old.thorough != now.thorough) {
    notes.push_back(
        fmt::format("only {} made with --thorough, which adds checks and changes figures",
                    old.thorough ? "the baseline was" : "these results were"));
  }
  return notes;
}

}  // namespace

Comparison compare(const Results& baseline, const Results& now, double slack, std::string name,
                   bool same_bits) {
  Comparison comparison{.baseline = std::move(name),
                        .slack = slack,
                        .notes = unlike_settings(baseline.made, now.made)};
  compare_checks(baseline, now, comparison);
  const std::map<std::string, const Case*> old_cases = by_id(baseline.cases);
  for (const Case& entry : now.cases) {
    const auto old = old_cases.find(as_utf8(entry.id));
    if (old == old_cases.end()) continue;
    if (const std::optional<Change> change = change_between(*old->second, entry, same_bits))
      comparison.changes.push_back(*change);
  }
  std::stable_sort(comparison.changes.begin(), comparison.changes.end(),
                   [](const Change& a, const Change& b) { return a.shift < b.shift; });
  return comparison;
}

}  // namespace reports
