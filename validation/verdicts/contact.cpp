// The laws of contact, as checks.

#include <fmt/format.h>

#include "analysis/contact_laws.hpp"
#include "analysis/contact_warnings.hpp"
#include "scene/check_scene.hpp"
#include "scene/methods.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

struct ContactLaw {
  LawRecord ContactLaws::*record;
  Claim claim;
  std::string unit;
  std::string basis;  ///< of its bound
  /// What too large a share of it means, with that share in percent. Empty if sweeps keep the law
  /// whether they converge or not.
  std::string_view too_much;
};

std::vector<ContactLaw> laws_of(bool converges) {
  return {
      {&ContactLaws::overlap,
       {"overlap", "No shape is inside another."},
       "m",
       converges ? "parting leaves 2⁻⁴⁰ m, and two boxes are measured to 2⁻¹² of their size"
                 : "converged sweeps leave less than the pair's travel in a substep, and 2⁻⁴⁰ m",
       "Shapes overlap by {:.3g}% of their size"},
      {&ContactLaws::slip,
       {"slip", "Friction stops a contact that it can hold, and opposes one that slides."},
       "m/s",
       "a converged contact is at rest to 2⁻³⁰ m/s",
       "Contacts that friction should hold creep by {:.3g}% of their shapes' size"},
      {&ContactLaws::cone,
       {"cone", "No contact pulls, and none has more friction than μ times its push."},
       "N",
       "2⁻⁴⁰ of the frame's largest contact force, or the solver's rounding if that is more",
       ""},
      {&ContactLaws::energy,
       {"impact-energy", "No frame with an impact or a contact gains energy."},
       "J",
       "rounding, and what an impact's timing and parting do by moving the poses",
       "Contacts add energy, as much as {:.3g}% more speed would"}};
}

std::string place_in_words(const Breach& breach) {
  if (breach.size == 0) return "";
  return fmt::format("{}{}at t = {:.6g} s", breach.subject, breach.subject.empty() ? "" : " ",
                     breach.time);
}

class ContactVerdict {
 public:
  ContactVerdict(const Inquiry& inquiry, const std::optional<MoreIterations>& more,
                 Findings& findings)
      : inquiry_(inquiry), more_(more), findings_(findings) {}

  void judge() {
    const ContactLaws laws = contact_laws(inquiry_.run, inquiry_.run.arithmetic());
    for (const ContactLaw& law : laws_of(converges_)) {
      const LawRecord& record = laws.*law.record;
      if (!record.largest || report(law, record, *record.largest)) continue;
      const Tolerance given = inquiry_.tolerance();
      if (record.share <= (given.of_motion_size ? given : default_tolerance()).value.to_double())
        continue;
      findings_.caveat(fmt::format("{}: at worst {:.3g} {}, {}. {}",
                                   fmt::format(fmt::runtime(law.too_much), 100 * record.share),
                                   record.largest->size, law.unit, place_in_words(*record.largest),
                                   advice(law, record)));
    }
  }

 private:
  [[nodiscard]] bool was_run_again(const Breach& breach) const {
    return more_ && breach.time <= more_->run.frames.back().time.to_double();
  }

  // A speed that the sweeps leave moves a body for a substep, which may be less than rounding's
  // bound.
  [[nodiscard]] bool has_converged(const ContactLaw& law, const Breach& breach) const {
    if (!more_ || !was_run_again(breach) || !more_->is_noise) return false;
    if (law.record == &ContactLaws::energy) return true;
    const Precise length = breach.size * (law.record == &ContactLaws::slip ? inquiry_.run.h() : 1);
    return 100 * more_->change.size < length;
  }

  // Sweeps that have not converged break a law with no fault of the solver's. Returns whether the
  // check fails.
  bool report(const ContactLaw& law, const LawRecord& record, const Breach& largest) {
    const Breach& shown = record.broken ? *record.broken : largest;
    const bool is_excused =
        record.broken && !converges_ && !law.too_much.empty() && !has_converged(law, shown);
    if (is_excused || std::isinf(shown.bound)) {
      findings_
          .info(law.claim, largest.size,
                {.unit = law.unit,
                 .basis = is_excused ? "the iterations have not converged, so it has no bound"
                                     : "the worst of the frames kept, where theory gives no bound",
                 .kind = Kind::behaviour})
          .detail = place_in_words(largest);
      return false;
    }
    findings_.at_most(law.claim, shown.size, {shown.bound, law.unit, law.basis, Kind::behaviour})
        .detail = place_in_words(shown);
    return record.broken.has_value();
  }

  std::string advice(const ContactLaw& law, const LawRecord& record) {
    if (more_ && !more_->is_noise && was_run_again(record.largest.value())) {
      if (!with_more_) with_more_ = contact_laws(more_->run, inquiry_.run.arithmetic());
      const double share = ((*with_more_).*law.record).share;
      if (share <= record.share / 2) {
        return fmt::format("With {} iterations it is {:.3g}%; raise iterations in [solver].",
                           more_->run.scene->solver.iterations, 100 * share);
      }
    }
    return !converges_ && can_solve(Method::radau, inquiry_.scene)
               ? "Use more substeps, or method radau, which converges its contacts."
               : "Use more substeps.";
  }

  const Inquiry& inquiry_;
  const std::optional<MoreIterations>& more_;
  Findings& findings_;
  bool converges_ = facts_of(inquiry_.scene.solver).converges;
  std::optional<ContactLaws> with_more_;
};

}  // namespace

void judge_contact_laws(const Inquiry& inquiry, const std::optional<MoreIterations>& more,
                        Findings& findings) {
  ContactVerdict(inquiry, more, findings).judge();
}

void warn_of_contacts(const Inquiry& inquiry, Findings& findings) {
  ContactWatch watch(inquiry.scene);
  for (const Frame& frame : inquiry.run.frames) {
    for (const ContactWatch::Warning& warning : watch.look_at(frame)) {
      if (warning.spoils_the_run) {
        findings.caveat(fmt::format("In this run, {}.", warning.text));
      } else {
        findings.warn(warning.text);
      }
    }
  }
}

}  // namespace validation
