#include "checks/filter.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace validation {
namespace {

bool matches(const std::string& glob, std::string_view text) {
  return fnmatch(glob.c_str(), std::string(text).c_str(), 0) == 0;
}

}  // namespace

bool Filter::selects(std::string_view id) const {
  return globs.empty() || std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) {
           return matches(glob, id) || matches(glob, id.substr(0, id.rfind('/'))) ||
                  matches(glob, id.substr(0, id.find('/')));
         });
}

bool Filter::may_select_from(std::string_view case_id) const {
  // A check's own name holds no slash, so the glob must have a start that matches "family/case/"
  // and a rest with no slash.
  const std::string prefix = std::string(case_id) + "/";
  return selects(prefix) || std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) {
           for (std::size_t end = glob.rfind('/') + 1; end <= glob.size(); ++end) {
             if (matches(glob.substr(0, end), prefix)) return true;
           }
           return false;
         });
}

}  // namespace validation
