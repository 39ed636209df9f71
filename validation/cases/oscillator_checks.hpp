#pragma once

// Checks of a column against an Oscillator, which several families make.

#include "cases/study.hpp"
#include "cases/theory.hpp"

namespace validation {

/// The largest distance of a column from the closed form.
Precise error_against(const Oscillator& spring, const Run& run, std::string_view column = "bob.x");

/// The column tends to the closed form.
void converges_to(Study& study, const Claim& claim, const Oscillator& spring, const Scene& scene,
                  std::string_view column = "bob.x");

/// The column is backward Euler's exact recurrence, to rounding.
void follows_backward_euler(Study& study, const Claim& claim, const Oscillator& spring,
                            const Run& run, std::string_view column = "bob.x");

/// The standard spring's largest error over the frames, as other engines give it.
struct PublishedError {
  Number zeta;
  int substeps;
  Number millimetres;
  Number last_digit;
};

/// Of an integrator, as `audit` names it; empty if none are known.
std::vector<PublishedError> published_errors(std::string_view integrator);

/// The engine under test has the errors of its integrator. @throws Unsupported if none are known.
void engine_matches_published_errors(Study& study);

/// A method has the errors of engines that use `scheme`.
void matches_published_errors(Study& study, Method method, std::string_view scheme,
                              const std::vector<PublishedError>& table);

}  // namespace validation
