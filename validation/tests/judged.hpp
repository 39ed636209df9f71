#pragma once

#include "formats/toml/read_scene.hpp"
#include "verdicts/scene_job.hpp"
#include "wording.hpp"

namespace validation {

struct Judged {
  reports::Results results;

  [[nodiscard]] reports::Verdict verdict() const { return reports::verdict_of(results); }
  [[nodiscard]] std::string answer() const {
    std::string text;
    for (const std::string& line : reports::answer_of(results.cases.at(0))) text += line + "\n";
    return text;
  }
  [[nodiscard]] const reports::Check& check(const std::string& name) const {
    for (const reports::Check& found : results.checks) {
      if (found.id.ends_with("/" + name)) return found;
    }
    throw std::out_of_range(name);
  }
  [[nodiscard]] double figure(const std::string& name) const {
    return reports::number(check(name).measured);
  }
};

inline Scene sample(const std::string& name) {
  return read_scene(HOOKE_TEST_SCENES "/" + name + ".toml");
}

// With little time to spend, so that the tests are quick.
inline Judged judged(const Scene& scene, const VerdictOptions& options = {.seconds = 1},
                     const Solver& solver = kFixedSolver) {
  Judged found;
  scene_job(scene, solver, options).run(found.results);
  return found;
}

}  // namespace validation
