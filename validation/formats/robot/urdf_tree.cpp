#include "formats/robot/urdf_tree.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/robot/robot.hpp"
#include "numbers/limits.hpp"
#include "scene/names.hpp"

namespace validation::robot {
namespace {

using Named = std::map<std::string_view, pugi::xml_node>;

std::string quoted_name(pugi::xml_node element) {
  return in_quotes(element.attribute("name").value());
}

Named by_name(const XmlFile& file, const char* tag) {
  Named all;
  for (const pugi::xml_node element : file.root().children(tag)) {
    const std::string_view name = element.attribute("name").value();
    if (name.empty()) file.refuse(element, fmt::format("this {} has no name", tag));
    const auto [first, is_new] = all.emplace(name, element);
    if (is_new) continue;
    file.refuse(element, fmt::format("the {} on line {} is named {} already", tag,
                                     file.source(first->second).line, in_quotes(name)));
  }
  return all;
}

class TreeFinder {
 public:
  explicit TreeFinder(const XmlFile& file) : file_(file), links_(by_name(file, "link")) {
    if (links_.empty()) file.refuse(file.root(), "the robot has no <link>");
    if (std::ssize(links_) > kMostParts)
      file.refuse(file.root(), "the model is " + limits::over(kMostParts, "links"));
    by_name(file, "joint");
    for (const pugi::xml_node joint : file.root().children("joint")) add_joint(joint);
  }

  std::vector<UrdfBranch> find() && {
    for (const pugi::xml_node link : file_.root().children("link")) {
      if (stems_.contains(link)) continue;
      if (!branches_.empty()) {
        file_.refuse(link,
                     fmt::format("no joint has link {} as its child, and the robot has a root "
                                 "already, in {}",
                                 quoted_name(link), quoted_name(branches_[0].link)));
      }
      grow({link});
    }
    return std::move(branches_);
  }

 private:
  [[nodiscard]] pugi::xml_node end_of(pugi::xml_node joint, const char* end) const {
    const pugi::xml_attribute name = joint.child(end).attribute("link");
    if (!name)
      file_.refuse(joint, fmt::format("joint {} has no <{} link=...>", quoted_name(joint), end));
    if (const auto found = links_.find(name.value()); found != links_.end()) return found->second;
    std::vector<std::string_view> known;
    known.reserve(links_.size());
    for (const auto& entry : links_) known.push_back(entry.first);
    file_.refuse(joint.child(end),
                 fmt::format("joint {}: its {} link {} is missing; {}", quoted_name(joint), end,
                             in_quotes(name.value()), suggestion(name.value(), known)));
  }

  void add_joint(pugi::xml_node joint) {
    const pugi::xml_node parent = end_of(joint, "parent");
    const pugi::xml_node child = end_of(joint, "child");
    const auto refuse_loop = [&](std::string_view how) {
      file_.refuse(joint, fmt::format("joint {} closes a loop, which URDF cannot have: link {} {}",
                                      quoted_name(joint), quoted_name(child), how));
    };
    if (const auto stem = stems_.find(child); stem != stems_.end()) {
      refuse_loop(fmt::format("is already the child of joint {}, on line {}",
                              quoted_name(stem->second), file_.source(stem->second).line));
    }
    for (pugi::xml_node above = parent;; above = end_of(stems_.at(above), "parent")) {
      if (above == child) refuse_loop("would hang from itself");
      if (!stems_.contains(above)) break;
    }
    stems_.emplace(child, joint);
    children_[parent].push_back(child);
  }

  void grow(const UrdfBranch& branch) {
    const std::size_t index = branches_.size();
    branches_.push_back(branch);
    for (const pugi::xml_node child : children_[branch.link])
      grow({child, stems_.at(child), index});
  }

  const XmlFile& file_;
  Named links_;
  std::map<pugi::xml_node, pugi::xml_node> stems_;  // the joint that each link hangs from
  std::map<pugi::xml_node, std::vector<pugi::xml_node>> children_;
  std::vector<UrdfBranch> branches_;
};

}  // namespace

std::vector<UrdfBranch> urdf_tree(const XmlFile& file) { return TreeFinder(file).find(); }

}  // namespace validation::robot
