#include "analysis/warnings.hpp"

#include "analysis/rows.hpp"
#include "analysis/soft_warnings.hpp"
#include "analysis/springs.hpp"

namespace validation {

std::vector<std::string> scheme_warnings(const Scene& scene) {
  std::vector<std::string> all;
  for (const auto& some : {stability_warnings(scene), row_warnings(scene), soft_warnings(scene)})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace validation
