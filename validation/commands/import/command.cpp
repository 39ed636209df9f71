#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "commands/common/commands.hpp"
#include "escape.hpp"
#include "formats/robot/import_robot.hpp"
#include "formats/toml/write_scene.hpp"

namespace validation {
namespace {

struct ImportFlags {
  std::string model;
  bool fixed_base = false;
  bool no_contact = false;
  std::optional<std::string> duration;
  std::optional<std::string> floor;
  std::vector<std::string> pose;
};

Number number_after(std::string_view flag, std::string_view text) {
  try {
    return Number::parse(text);
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("{}: {}", flag, error.what()));
  }
}

ImportOptions import_options(const ImportFlags& given) {
  ImportOptions options{.fixed_base = given.fixed_base, .no_contact = given.no_contact};
  if (given.floor && given.no_contact) throw InputError("--floor has no effect with --no-contact");
  if (given.duration) options.duration = number_after("--duration", *given.duration);
  if (options.duration <= 0) throw InputError("--duration: it must be above 0");
  if (given.floor) options.floor = number_after("--floor", *given.floor).to_double();
  for (const std::string& setting : given.pose) {
    const std::size_t equals = setting.rfind('=');
    if (equals == std::string::npos) throw InputError("--pose: write JOINT=VALUE, as in elbow=0.5");
    options.pose[setting.substr(0, equals)] =
        number_after("--pose", setting.substr(equals + 1)).to_double();
  }
  return options;
}

// A title, and under it each line, folded between words.
std::string titled_list(std::string_view title, const std::vector<std::string>& lines,
                        std::string_view margin) {
  constexpr std::size_t kWidth = 98;  // after the margin
  if (lines.empty()) return "";
  std::string text = fmt::format("{}{}\n", margin, title);
  for (const std::string& line : lines) {
    std::istringstream words(reports::one_line(line));
    std::string row = fmt::format("{}-", margin);
    for (std::string word; words >> word; row.append(" ").append(word)) {
      if (row.size() + word.size() < margin.size() + kWidth || row.size() == margin.size() + 1)
        continue;
      text.append(std::exchange(row, fmt::format("{} ", margin))).append("\n");
    }
    text.append(row).append("\n");
  }
  return text;
}

ExitStatus import_model(const ImportFlags& given) {
  const Scene scene = import_robot(given.model, import_options(given));
  std::vector<std::string> omitted(scene.warnings.size());
  std::ranges::transform(scene.warnings, omitted.begin(), reports::one_line);
  print(
      fmt::format("# Imported from {}.\n# Each body is at its link's centre of mass, along its "
                  "principal axes.\n{}{}{}",
                  reports::one_line(given.model), titled_list("Notes:", scene.notes, "# "),
                  omitted_as_toml(omitted), to_toml(scene)));
  fmt::print(stderr, "{}{}", titled_list("Not carried over:", scene.warnings, ""),
             titled_list("Notes:", scene.notes, ""));
  return kAllHeld;
}

Action declare_import(Flags& flags) {
  const auto given = std::make_shared<ImportFlags>();
  flags.add({"MODEL", "FILE", "A URDF or MJCF file", true}, given->model);
  flags.add({"--fixed-base", "", "Fix the robot's base in the world"}, given->fixed_base);
  flags.add({"--duration", "SECONDS", "How long the scene runs (default 1)"}, given->duration);
  flags.add({"--pose", "JOINT=VALUE", "Start a joint here, in radians or metres; may be repeated"},
            given->pose);
  flags.add({"--floor", "Z", "Add a level floor at this height"}, given->floor);
  flags.add({"--no-contact", "", "Leave out all collision shapes"}, given->no_contact);
  return [given](const std::string&) { return import_model(*given); };
}

}  // namespace

constinit const Command kImportCommand{
    "import", "Write a URDF or MJCF robot model as a scene",
    "hooke import examples/robots/arm.urdf --fixed-base > arm.toml", declare_import};

}  // namespace validation
