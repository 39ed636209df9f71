#pragma once

#include <filesystem>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "scene/source.hpp"

namespace validation::robot {

/// A model's file, in any encoding that Hooke reads, whose elements know their lines.
class XmlFile {
 public:
  /// @throws InputError if it is not well formed, is over a limit, or has xacro's elements.
  explicit XmlFile(const std::filesystem::path& file);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }
  [[nodiscard]] Source source(pugi::xml_node element) const;
  [[noreturn]] void refuse(pugi::xml_node element, std::string_view cause) const;
  /// Refuses an attribute that holds a xacro expression or a decimal comma.
  void check(pugi::xml_node element, pugi::xml_attribute attribute) const;

 private:
  [[nodiscard]] std::size_t line_at(std::ptrdiff_t offset) const;
  void check_elements(pugi::xml_node element, int level, std::int64_t& count) const;

  std::filesystem::path path_;
  std::size_t bytes_ = 0;
  std::vector<std::ptrdiff_t> line_ends_;
  pugi::xml_document document_;
};

/// The children that are elements.
std::vector<pugi::xml_node> elements_in(pugi::xml_node parent);

/// Adds the attribute if the element lacks it.
void set(pugi::xml_node element, const char* attribute, const std::string& value);

/// With a tag on each line.
std::string text_of(pugi::xml_node element);

bool is_among(std::string_view word, std::initializer_list<std::string_view> words);

}  // namespace validation::robot
