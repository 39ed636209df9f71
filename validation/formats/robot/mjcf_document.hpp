#pragma once

#include "formats/robot/mujoco_compiler.hpp"
#include "formats/robot/robot.hpp"
#include "formats/robot/xml_file.hpp"

namespace validation::robot {

/// An MJCF file and those that it includes, as one document that MuJoCo can compile without the
/// files that are missing. Each element knows where it was written.
class MjcfDocument {
 public:
  /// What it takes out is added to `left_out`. @throws InputError
  MjcfDocument(const XmlFile& file, Remarks& left_out);

  /// @throws InputError, with MuJoCo's reason at the file and line that it concerns.
  [[nodiscard]] mujoco::Model compile() const;

  /// Of the element with this tag and name, or else of the first with the tag, or else of the file.
  [[nodiscard]] Source source(const std::string& tag, const std::string& name = "") const;

 private:
  void copy(const XmlFile& file, pugi::xml_node from, pugi::xml_node to, int level, double copies);
  void include(const XmlFile& file, pugi::xml_node element, pugi::xml_node to, int level,
               double copies);
  [[nodiscard]] std::vector<pugi::xml_node> select(const char* path) const;
  [[nodiscard]] std::string compiler_setting(const char* key) const;
  [[nodiscard]] std::optional<std::filesystem::path> find_file(pugi::xml_node asset) const;
  void take_out_unused();
  void take_out_missing_files();
  void take_out_geom(pugi::xml_node geom);
  void name_the_unnamed();

  std::filesystem::path folder_;
  Remarks& left_out_;
  pugi::xml_document document_;
  std::map<pugi::xml_node, Source> sources_;
  std::map<std::pair<std::string, std::string>, Source> by_name_;
  std::set<std::filesystem::path> files_;
  std::size_t bytes_ = 0;
  double elements_ = 0;
  bool has_lost_mass_ = false;
};

}  // namespace validation::robot
