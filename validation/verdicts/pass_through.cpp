#include "analysis/pass_through.hpp"

#include <fmt/format.h>

#include "verdicts/questions.hpp"

namespace validation {
namespace {

std::string_view cause_of(const PassThrough& event, const Scene& scene) {
  if (!scene.contact) {
    return event.is_missed_contact
               ? "a substep steps over the contact, which the table [contact] prevents"
               : "add the table [contact] to make every shape meet every other";
  }
  return event.is_missed_contact
             ? "their contacts did not hold them"
             : "a grid meets only spheres and particles, and nothing meets the faces of a "
               "deformable with contact = \"particles\"";
}

}  // namespace

void judge_pass_throughs(const Inquiry& inquiry, Findings& findings) {
  constexpr std::size_t kMostInTheAnswer = 3;
  std::size_t count = 0;
  for (const PassThrough& event : pass_throughs(inquiry.run, inquiry.solver)) {
    const std::string text =
        fmt::format("{} and {} pass through each other by t = {:.4g} s: {}", event.first,
                    event.second, event.time, cause_of(event, inquiry.scene));
    if (++count <= kMostInTheAnswer) {
      findings.caveat("In this run, " + text + ".");
    } else {
      findings.warn(text);
    }
  }
}

}  // namespace validation
