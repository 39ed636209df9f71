#include "commands/simulate/run_note.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "escape.hpp"
#include "formats/toml/write_scene.hpp"

namespace validation {
namespace {

constexpr std::string_view kSetting = "setting ";
constexpr std::string_view kTables = "tables ";

void for_each_line(std::string_view text, const auto& visit) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    visit(line);
  }
}

// From the canonical text, so that layout and comments do not count, and meshes do.
void add_identity(const Scene& scene, std::map<std::string, std::string>& lines) {
  std::map<std::string, Hash> hashes;
  std::string table;
  for_each_line(to_toml(scene), [&](std::string_view line) {
    if (line.starts_with('[')) table = line;
    const std::size_t equals = line.find(" = ");
    if (table.starts_with("[[") || table == "[contact]") {
      if (table != "[[expect]]") hashes[table].add(line);
    } else if (!table.empty() && equals != std::string_view::npos &&
               !line.starts_with("duration ")) {
      lines[fmt::format("{}{}", kSetting, line.substr(0, equals))] = line.substr(equals + 3);
    }
  });
  for (const auto& [title, hash] : hashes) lines[std::string(kTables) + title] = hash.text();
}

void read_all(const std::string& key, const std::string& text, auto&... values) {
  std::istringstream stream(text);
  if (!(stream >> ... >> values) || !stream.eof())
    throw std::invalid_argument(fmt::format("its note's line '{}' makes no sense", key));
}

}  // namespace

RunNote::RunNote(const Scene& scene) {
  lines_["scene"] = in_quotes(scene.name);
  add_identity(scene, lines_);
  const auto add_names = [&](std::string_view kind, const auto& things, std::size_t first = 0) {
    for (std::size_t i = 0; i < things.size(); ++i) {
      if (!things[i].name.empty())
        lines_[fmt::format("name {} {}", kind, first + i)] = in_quotes(things[i].name);
    }
  };
  add_names("body", scene.bodies);
  add_names("deformable", scene.deformables);
  add_names("spring", scene.springs);
  add_names("joint", scene.joints, row_groups(scene).size());
  add_names("collider", scene.colliders);
  add_names("curve", scene.curves);
  add_names("load", scene.loads);
  add_names("soft_load", scene.soft_loads);
}

RunNote RunNote::parse(std::string_view text) {
  RunNote note;
  for_each_line(text, [&](std::string_view line) {
    const std::size_t tab = line.find('\t');
    if (tab != std::string_view::npos)
      note.lines_[reports::one_line(line.substr(0, tab))] = reports::one_line(line.substr(tab + 1));
  });
  return note;
}

std::string RunNote::text(const FixedRun::History& history, const Written& written) const {
  const EventHistory& events = history.events;
  std::string text = fmt::format("written\t{} {}\nevents\t{} {} {}\n", written.size, written.hash,
                                 events.substeps, events.count, events.hash);
  if (events.halvings > 0)
    text += fmt::format("halvings\t{} {}\n", events.halvings, events.halving_hash);
  for (std::size_t i = 0; i < history.break_times.size(); ++i) {
    if (history.break_times[i] != 0)
      text += fmt::format("break {}\t{}\n", i, history.break_times[i].to_string());
  }
  for (const auto& [key, value] : lines_) text += fmt::format("{}\t{}\n", key, value);
  return text;
}

std::string RunNote::at(const std::string& key) const {
  const auto found = lines_.find(key);
  return found == lines_.end() ? "" : found->second;
}

std::string RunNote::objection(const RunNote& wanted) const {
  if (at("scene").empty()) return "it was not saved by hooke simulate, so its scene is unknown";
  const auto first_unlike = [&](std::string_view prefix) -> std::string {
    for (const RunNote* note : {this, &wanted}) {
      for (const auto& [key, value] : note->lines_) {
        if (key.starts_with(prefix) && at(key) != wanted.at(key)) return key;
      }
    }
    return "";
  };
  if (const std::string key = first_unlike(kTables); !key.empty()) {
    return fmt::format("it was saved from another scene, {}, whose {} tables differ", at("scene"),
                       key.substr(kTables.size()));
  }
  if (const std::string key = first_unlike(kSetting); !key.empty()) {
    const auto value = [&](const RunNote& note) {
      return note.at(key).empty() ? "the default" : note.at(key);
    };
    return fmt::format("it was saved with other settings: {} was {}, and is now {}",
                       key.substr(kSetting.size()), value(*this), value(wanted));
  }
  return "";
}

std::string RunNote::name_of(const std::string& kind, std::size_t index) const {
  return at(fmt::format("name {} {}", kind, index));
}

FixedRun::History RunNote::history(std::size_t spring_count) const {
  FixedRun::History history;
  EventHistory& events = history.events;
  read_all("events", at("events"), events.substeps, events.count, events.hash);
  if (const std::string halved = at("halvings"); !halved.empty())
    read_all("halvings", halved, events.halvings, events.halving_hash);
  for (std::size_t i = 0; i < spring_count; ++i) {
    const std::string time = at("break " + std::to_string(i));
    history.break_times.push_back(time.empty() ? 0 : hooke::Fix128::parse(time));
  }
  return history;
}

Written RunNote::written() const {
  Written written;
  read_all("written", at("written"), written.size, written.hash);
  return written;
}

}  // namespace validation
