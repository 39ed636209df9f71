#include "analysis/pass_through.hpp"

#include <fmt/format.h>

#include "verdicts/questions.hpp"

namespace validation {

void judge_pass_throughs(const Inquiry& inquiry, Findings& findings) {
  constexpr std::size_t kMostInTheAnswer = 3;
  std::size_t count = 0;
  for (const PassThrough& event : pass_throughs(inquiry.run)) {
    const std::string text = fmt::format(
        "{} and {} pass through each other by t = {:.4g} s: {}", event.first, event.second,
        event.time,
        event.is_missed_contact
            ? "a substep steps over the contact"
            : "only a deformable's particles meet colliders, and only its surface meets spheres");
    if (++count <= kMostInTheAnswer) {
      findings.caveat("In this run, " + text + ".");
    } else {
      findings.warn(text);
    }
  }
}

}  // namespace validation
