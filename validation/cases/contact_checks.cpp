#include "cases/contact_checks.hpp"

#include <fmt/format.h>

#include "scene/names.hpp"

namespace validation {

Run run_contact(Study& study, const Scene& scene) {
  const double seconds_at_fifty_digits = study.thorough() ? 0.1 : 0.02;
  return study.run_both(scene, 1, seconds_at_fifty_digits).subject;
}

void add_under_both(Family& cases, const std::string& name, const std::string& claim,
                    const std::function<void(Study&, Method)>& run, const Citation& source,
                    const Promise& kept, bool thorough_only) {
  for (const Method method : {Method::xpbd, Method::radau}) {
    cases.push_back({fmt::format("{}-{}", name, method_name(method)),
                     claim,
                     [=](Study& study) { run(study, method); },
                     source,
                     {kept},
                     thorough_only});
  }
}

PreciseVector force_from_earlier(const Frame& frame, const reference::Part& part) {
  PreciseVector sum;
  for (const ContactState& contact : frame.contacts) {
    if (contact.b == part) sum += contact.force;
  }
  return sum;
}

Bound touching(const Run& run) {
  return Bound{0x1p-40, "m", "the gap of 2⁻⁴⁰ m that counts as touching"} + run.position_rounding();
}

}  // namespace validation
