#include "formats/robot/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "formats/input_stream.hpp"
#include "formats/robot/robot.hpp"
#include "formats/text_file.hpp"
#include "numbers/limits.hpp"
#include "scene/names.hpp"

namespace validation::robot {
namespace {

constexpr std::string_view kExpandFirst =
    "expand the file first, with `xacro FILE > robot.urdf`, and import the result";

}  // namespace

XmlFile::XmlFile(const std::filesystem::path& file) : path_(file) {
  const std::string name = file.string();
  const std::string text =
      with_unix_lines(from_utf8_or_latin1(to_utf8(InputStream(name).rest(kMostBytes), name)));
  bytes_ = text.size();
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
    line_ends_.push_back(static_cast<std::ptrdiff_t>(at));

  // urdfdom parts numbers by single spaces alone.
  const pugi::xml_parse_result result =
      document_.load_buffer(text.data(), text.size(),
                            pugi::parse_default | pugi::parse_wnorm_attribute, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (result.status == pugi::status_no_document_element)
    throw error_at(name, 0, "the file holds no XML, so it is neither URDF nor MJCF");
  if (!result) {
    throw error_at(name, line_at(result.offset),
                   fmt::format("not valid XML: {}", result.description()));
  }
  if (const std::vector<pugi::xml_node> roots = elements_in(document_); roots.size() > 1)
    refuse(roots[1], "not valid XML: this element follows the end of the outermost one");
  std::int64_t count = 0;
  check_elements(root(), 1, count);
}

void XmlFile::check_elements(pugi::xml_node element, int level, std::int64_t& count) const {
  if (level > kMostLevels)
    refuse(element, "the model is " + limits::over(kMostLevels, "levels of nesting"));
  if (++count > kMostElements)
    refuse(element, "the model is " + limits::over(kMostElements, "elements"));
  if (std::string_view(element.name()).starts_with("xacro:"))
    refuse(element, fmt::format("{} is xacro; {}", in_quotes(element.name()), kExpandFirst));
  std::set<std::string_view> seen;
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (seen.insert(attribute.name()).second) continue;
    refuse(element, fmt::format("not valid XML: {} is given twice", in_quotes(attribute.name())));
  }
  for (const pugi::xml_node child : elements_in(element)) check_elements(child, level + 1, count);
}

void XmlFile::check(pugi::xml_node element, pugi::xml_attribute attribute) const {
  constexpr std::size_t kNowhere = std::string_view::npos;
  const std::string_view value = attribute.value();
  const auto refuse_as = [&](std::string_view fault, std::string_view cure) {
    refuse(element, fmt::format("{} is {}, which {}; {}", in_quotes(attribute.name()),
                                in_quotes(value), fault, cure));
  };
  if (value.find("${") != kNowhere || value.find("$(") != kNowhere)
    refuse_as("is xacro", kExpandFirst);
  if (value.find(',') != kNowhere && value.find_first_not_of("0123456789+-.,eE ") == kNowhere &&
      !is_among(attribute.name(), {"name", "link"}))
    refuse_as("has a comma", "write 0.5, not 0,5, and put only spaces between numbers");
}

std::size_t XmlFile::line_at(std::ptrdiff_t offset) const {
  const auto end = std::lower_bound(line_ends_.begin(), line_ends_.end(), offset);
  return 1 + static_cast<std::size_t>(end - line_ends_.begin());
}

Source XmlFile::source(pugi::xml_node element) const {
  return {.file = path_.string(), .line = line_at(element.offset_debug())};
}

void XmlFile::refuse(pugi::xml_node element, std::string_view cause) const {
  robot::refuse(source(element), cause);
}

std::vector<pugi::xml_node> elements_in(pugi::xml_node parent) {
  std::vector<pugi::xml_node> all(parent.begin(), parent.end());
  std::erase_if(all, [](pugi::xml_node node) { return node.type() != pugi::node_element; });
  return all;
}

void set(pugi::xml_node element, const char* attribute, const std::string& value) {
  element.remove_attribute(attribute);
  element.append_attribute(attribute) = value.c_str();
}

std::string text_of(pugi::xml_node element) {
  std::ostringstream text;
  element.print(text, "");
  return text.str();
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace validation::robot
