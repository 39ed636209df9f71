// Family `any-solver`: what must hold whatever the scheme, so that every engine is held to it.

#include "cases/common_scenes.hpp"
#include "cases/families.hpp"

namespace validation {

Family any_solver_cases() {
  Family cases;
  for (const std::vector<CommonScene>& scenes : {benchmark_scenes(), feature_scenes()}) {
    for (const CommonScene& common : scenes) {
      cases.push_back(
          {common.scene.name, common.description,
           [scene = common.scene](Study& study) {
             study.tends_to_exact({"trajectory", "The motion tends to the exact solution."}, scene);
             if (study.solver().follows_scheme) study.run(scene);
           },
           citation::kNewton});
    }
  }
  return cases;
}

}  // namespace validation
