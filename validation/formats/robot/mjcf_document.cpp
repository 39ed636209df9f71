#include "formats/robot/mjcf_document.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "formats/text_file.hpp"
#include "numbers/limits.hpp"
#include "scene/names.hpp"

namespace validation::robot {
namespace {

namespace fs = std::filesystem;

fs::path portable(std::string_view path) { return replaced(path, "\\", "/"); }

bool is_file(const fs::path& path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown);
}

// How many times over MuJoCo would make what the element holds.
double copies_made_by(pugi::xml_node element) {
  std::istringstream counts(element.attribute("count").value());
  double product = 1;
  for (double count = 0; counts >> count;) product *= std::max(count, 1.0);
  return product;
}

// MuJoCo ends its reason with a line that says where, as "..., line 4" or "..., line = 4, ...".
std::size_t line_named_in(const std::string& reason) {
  const std::size_t at = reason.rfind(", line ");
  const std::size_t digits = reason.find_first_not_of(", line=", at);
  return digits == std::string::npos ? 0 : std::strtoul(reason.c_str() + digits, nullptr, 10);
}

}  // namespace

MjcfDocument::MjcfDocument(const XmlFile& file, Remarks& left_out)
    : folder_(file.path().parent_path()), left_out_(left_out), bytes_(file.bytes()) {
  files_.insert(fs::absolute(file.path()).lexically_normal());
  copy(file, file.root(), document_, 1, 1);
  take_out_unused();
  take_out_missing_files();
  name_the_unnamed();
}

void MjcfDocument::copy(const XmlFile& file, pugi::xml_node from, pugi::xml_node to, int level,
                        double copies) {
  if (level > kMostLevels)
    file.refuse(from, "the model is " + limits::over(kMostLevels, "levels of nesting"));
  copies *= copies_made_by(from);
  if ((elements_ += copies) > kMostElements)
    file.refuse(from, "the model is " + limits::over(kMostElements, "elements"));
  if (std::string_view(from.name()) == "include") return include(file, from, to, level, copies);
  pugi::xml_node element = to.append_child(from.name());
  sources_[element] = file.source(from);
  for (const pugi::xml_attribute attribute : from.attributes()) {
    if (!is_among(attribute.name(), {"file", "data", "value"})) file.check(from, attribute);
    element.append_copy(attribute);
  }
  for (const pugi::xml_node child : elements_in(from))
    copy(file, child, element, level + 1, copies);
}

void MjcfDocument::include(const XmlFile& file, pugi::xml_node element, pugi::xml_node to,
                           int level, double copies) {
  const std::string_view name = element.attribute("file").value();
  fs::path path = folder_ / portable(name);
  if (!is_file(path)) path = file.path().parent_path() / portable(name);
  if (!is_file(path))
    file.refuse(element, fmt::format("the included file {} is missing", in_quotes(name)));
  if (!files_.insert(fs::canonical(path)).second)
    file.refuse(element, fmt::format("{} is part of the model already", in_quotes(name)));
  const XmlFile included(path);
  if ((bytes_ += included.bytes()) > kMostBytes)
    file.refuse(element, "the model is " + limits::over(kMostBytes, "bytes"));
  for (const pugi::xml_node child : elements_in(included.root()))
    copy(included, child, to, level + 1, copies);
}

std::vector<pugi::xml_node> MjcfDocument::select(const char* path) const {
  pugi::xpath_node_set found = document_.select_nodes(path);
  found.sort();
  std::vector<pugi::xml_node> all;
  all.reserve(found.size());
  for (const pugi::xpath_node& one : found) all.push_back(one.node());
  return all;
}

std::string MjcfDocument::compiler_setting(const char* key) const {
  std::string value;
  for (const pugi::xml_node compiler : document_.document_element().children("compiler"))
    value = compiler.attribute(key).as_string(value.c_str());
  return value;
}

// These change no body, and may name files or shapes that are missing.
void MjcfDocument::take_out_unused() {
  for (pugi::xml_node section : select("/*/actuator | /*/sensor | /*/keyframe | /*/custom")) {
    for (const pugi::xml_node item : elements_in(section)) {
      left_out_.add(
          sources_.at(item), fmt::format("all of <{}>", section.name()),
          item.attribute("name").as_string(item.attribute("joint").as_string(item.name())));
    }
    section.parent().remove_child(section);
  }
  for (const pugi::xml_node look : select(
           "/*/visual | /*/asset/texture | /*/asset/material | /*/*/skin | //light | //camera")) {
    left_out_.add(sources_.at(look), "lights, cameras, materials and other appearance");
  }
  for (const pugi::xml_node look : select("/*/asset/texture | /*/*/skin | //material/layer"))
    look.parent().remove_child(look);
  for (pugi::xml_node user : select("//*[@texture]")) user.remove_attribute("texture");
}

// Where MuJoCo would look: beside the model, and then beside the file that names it.
std::optional<fs::path> MjcfDocument::find_file(pugi::xml_node asset) const {
  fs::path name = portable(asset.attribute("file").value());
  if (compiler_setting("strippath") == "true") name = name.filename();
  std::string meshes = compiler_setting("meshdir");
  if (meshes.empty()) meshes = compiler_setting("assetdir");
  if (std::string_view(asset.name()) == "model") meshes.clear();
  const fs::path own = fs::path(sources_.at(asset).file).parent_path();
  for (const fs::path& folder : {folder_ / portable(meshes), own / portable(meshes), own}) {
    if (is_file(folder / name)) return fs::absolute(folder / name);
  }
  return std::nullopt;
}

void MjcfDocument::take_out_missing_files() {
  std::set<std::pair<std::string, std::string>> missing;
  for (const pugi::xml_node asset : select("//*[@file]")) {
    const std::string file = asset.attribute("file").value();
    if (const std::optional<fs::path> path = find_file(asset)) {
      set(asset, "file", path->string());
    } else if (is_among(asset.name(), {"mesh", "hfield"})) {
      const std::string stem = portable(file).stem().string();
      missing.emplace(asset.name(), asset.attribute("name").as_string(stem.c_str()));
      left_out_.add(sources_.at(asset), "the shapes in these files, which are missing", file);
      asset.parent().remove_child(asset);
    } else {
      refuse(sources_.at(asset), fmt::format("the file {} is missing", in_quotes(file)));
    }
  }
  for (pugi::xml_node compiler : select("/*/compiler")) compiler.remove_attribute("strippath");
  for (const pugi::xml_node geom : select("/*/worldbody//geom")) {
    if (missing.contains({"mesh", geom.attribute("mesh").value()}) ||
        missing.contains({"hfield", geom.attribute("hfield").value()}))
      take_out_geom(geom);
  }
}

void MjcfDocument::take_out_geom(pugi::xml_node geom) {
  const pugi::xml_node body = geom.select_node("ancestor::body[1]").node();
  if (body && (!body.child("inertial") || compiler_setting("inertiafromgeom") == "true")) {
    has_lost_mass_ = true;
    left_out_.add(sources_.at(geom),
                  "any mass that missing meshes give to these bodies, which may therefore move "
                  "wrongly",
                  body.attribute("name").as_string("body"));
  }
  if (const pugi::xml_attribute name = geom.attribute("name")) {
    for (const pugi::xml_node pair : select("/*/contact/pair")) {
      if (is_among(name.value(),
                   {pair.attribute("geom1").value(), pair.attribute("geom2").value()}))
        pair.parent().remove_child(pair);
    }
  }
  geom.parent().remove_child(geom);
}

// The compiled model has no lines, so its parts are traced by their names.
void MjcfDocument::name_the_unnamed() {
  const auto tag_of = [](pugi::xml_node element) { return replaced(element.name(), "free", ""); };
  const std::vector<pugi::xml_node> elements =
      select("/* | /*/*[not(self::default)]//* | /*/option");
  for (const pugi::xml_node element : elements) {
    by_name_.emplace(std::pair(tag_of(element), ""), sources_.at(element));
    by_name_.emplace(std::pair(tag_of(element), element.attribute("name").value()),
                     sources_.at(element));
  }
  std::map<std::string, int> counts;
  for (const pugi::xml_node element : elements) {
    const std::string tag = tag_of(element);
    const std::string_view parent = element.parent().name();
    const bool is_part =
        parent == "equality" || (is_among(tag, {"body", "joint", "geom"}) &&
                                 is_among(parent, {"worldbody", "body", "frame", "replicate"}));
    if (!is_part || *element.attribute("name").value() != '\0') continue;
    std::string name;
    do {
      name = fmt::format("{}{}", tag, ++counts[tag]);
    } while (!by_name_.emplace(std::pair(tag, name), sources_.at(element)).second);
    set(element, "name", name);
  }
}

Source MjcfDocument::source(const std::string& tag, const std::string& name) const {
  auto found = by_name_.find({tag, name});
  if (found == by_name_.end()) found = by_name_.find({tag, ""});
  return found == by_name_.end() ? sources_.at(document_.document_element()) : found->second;
}

mujoco::Model MjcfDocument::compile() const {
  mujoco::throw_on_errors<InputError>();
  const std::string text = text_of(document_.document_element());
  std::string reason;
  mujoco::Model model = mujoco::try_to_compile(text, reason);
  if (model) return model;

  // Each line of the text that is no end tag starts the next element.
  std::istringstream lines(text);
  std::string line;
  std::size_t starts = 0;
  for (std::size_t left = line_named_in(reason); left > 0 && std::getline(lines, line); --left)
    starts += line.starts_with("</") ? 0 : 1;
  const pugi::xml_node element = select("//*").at(starts == 0 ? 0 : starts - 1);
  std::string cause = reason.substr(0, reason.find('\n'));
  for (const std::string_view label : {"XML ", "Error: "}) {
    if (cause.starts_with(label)) cause.erase(0, label.size());
  }
  const std::string_view name = element.attribute("name").value();
  refuse(sources_.at(element),
         fmt::format("MuJoCo {} refuses <{}>{}: {}{}", mj_versionString(), element.name(),
                     name.empty() ? "" : " " + in_quotes(name), cause,
                     has_lost_mass_ && cause.find("mass") != std::string::npos
                         ? "; mesh files that would give bodies their mass are missing"
                         : ""));
}

}  // namespace validation::robot
