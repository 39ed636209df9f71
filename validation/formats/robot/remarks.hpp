#pragma once

#include <map>
#include <string>
#include <vector>

#include "scene/source.hpp"

namespace validation::robot {

/// What an import has to tell. Remarks with the same words make one line, at the first one's place,
/// that ends with all their subjects.
class Remarks {
 public:
  void add(const Source& where, const std::string& words, std::string_view subject = "");
  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  struct Remark {
    std::string start;
    std::vector<std::string> subjects;
  };
  std::vector<Remark> remarks_;
  std::map<std::string, std::size_t> indices_;
};

}  // namespace validation::robot
