#pragma once

#include "formats/robot/robot.hpp"

namespace validation::robot {

/// Hands out names that a scene accepts, and that differ from one another.
class SceneNames {
 public:
  explicit SceneNames(Robot& robot);

  /// The model's own name if it can be kept, and else one like it, with a note. `kind` is added to
  /// one that is taken.
  std::string of(const std::string& given, std::string_view kind, const Source& where);
  /// For something that is no link or joint of the model.
  std::string made_from(std::string_view given);

 private:
  Remarks& notes_;
  std::set<std::string> in_model_;
  std::set<std::string> taken_{"world"};
};

}  // namespace validation::robot
