#pragma once

#include "formats/robot/xml_file.hpp"

namespace validation::robot {

struct UrdfBranch {
  pugi::xml_node link;
  pugi::xml_node joint;    ///< that it hangs from; the root has none
  std::size_t parent = 0;  ///< an earlier branch
};

/// The links of a URDF file, depth first from its root.
/// @throws InputError for a name that is missing or repeated, a loop, or a second root.
std::vector<UrdfBranch> urdf_tree(const XmlFile& file);

}  // namespace validation::robot
