#include "formats/robot/scene_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/text_file.hpp"
#include "scene/names.hpp"

namespace validation::robot {
namespace {

std::string respelt(std::string_view given) {
  std::string name = from_utf8_or_latin1(given);
  // A control character past ASCII has two bytes.
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (has_control_character(name.substr(i, 1))) name[i] = '_';
    if (name[i] == '\xC2' && has_control_character(name.substr(i, 2))) name.replace(i, 2, "_");
  }
  std::replace_if(
      name.begin(), name.end(),
      [](char letter) { return std::string_view(".,\"/\\").find(letter) != std::string::npos; },
      '_');
  if (name.empty() || name.find_first_of("=+-@ ") == 0) name.insert(0, "_");
  if (name.ends_with(' ')) name.back() = '_';
  return name;
}

}  // namespace

SceneNames::SceneNames(Robot& robot) : notes_(robot.notes) {
  for (const Link& link : robot.links) in_model_.insert({link.name, link.joint.name});
}

std::string SceneNames::of(const std::string& given, std::string_view kind, const Source& where) {
  std::string name = respelt(given);
  if (name == given && taken_.insert(name).second) return name;
  name = made_from(name == given ? fmt::format("{}_{}", name, kind) : name);
  notes_.add(where, fmt::format("the {} {} is named {} in the scene", kind, in_quotes(given),
                                in_quotes(name)));
  return name;
}

std::string SceneNames::made_from(std::string_view given) {
  const std::string wanted = respelt(given);
  std::string name = wanted;
  for (int count = 2; in_model_.contains(name) || !taken_.insert(name).second; ++count)
    name = fmt::format("{}_{}", wanted, count);
  return name;
}

}  // namespace validation::robot
