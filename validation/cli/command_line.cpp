#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <sstream>

#include "commands/common/commands.hpp"
#include "commands/common/execution_flags.hpp"
#include "commands/common/provenance.hpp"

namespace validation {
namespace {

constexpr const Command* kCommands[] = {
    &kValidateCommand, &kSimulateCommand, &kAuditCommand,   &kCompareCommand,
    &kStaticsCommand,  &kModesCommand,    &kImportCommand,  &kSweepCommand,
    &kMergeCommand,    &kDiffCommand,     &kHistoryCommand,
};

template <class T>
CLI::Option* add_option(CLI::App& command, const Flags::About& about, T& value) {
  return command.add_option(about.name, value, about.help)
      ->type_name(about.placeholder)
      ->required(about.required);
}

}  // namespace

int run_command(int count, char** words) {
  CLI::App app("A deterministic fixed-point physics solver, with the evidence that it is right.",
               "hooke");
  const reports::Provenance build = provenance();
  app.set_version_flag("--version", fmt::format("hooke {} ({}, solver revision {})", build.version,
                                                build.commit, build.solver_revision));
  app.footer(
      "Example:\n  hooke validate\n\nExit status: 0 no check failed, 1 a check failed, 2 bad input "
      "or "
      "usage, 3 a solver could not go on.");
  app.require_subcommand(0, 1);

  ExecutionFlags execution;
  std::vector<std::pair<const CLI::App*, Action>> actions;
  for (const Command* command : kCommands) {
    CLI::App* parser = app.add_subcommand(command->name, command->summary);
    parser->footer(std::string("Example:\n  ") + command->examples);
    Flags flags(*parser);
    actions.emplace_back(parser, command->declare(flags));
    if (command->runs_solvers) execution.declare(flags);
  }
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    if (app.exit(error, help) != 0) return kBadInput;
    print(help.str());
    return kAllHeld;
  }
  execution.apply();
  for (const auto& [parser, action] : actions) {
    if (parser->parsed()) return action(command_line(count, words));
  }
  fmt::print(stderr, "{}", app.help());
  return kBadInput;
}

void Flags::add(const About& about, bool& is_given) {
  command_.add_flag(about.name, is_given, about.help);
}
void Flags::add(const About& about, std::string& value) { add_option(command_, about, value); }
void Flags::add(const About& about, std::optional<std::string>& value) {
  add_option(command_, about, value);
}

void Flags::add(const About& about, std::vector<std::string>& values) {
  add_option(command_, about, values)->allow_extra_args(!about.name.starts_with('-'));
}

// CLI11's own conversion would read 010 as eight.
void Flags::add(const About& about, std::optional<int>& count, int most, int least) {
  const auto read = [&count, least, most, name = about.name](const std::string& text) {
    int value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end || value < least || value > most) {
      throw CLI::ValidationError(
          name, fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
    }
    count = value;
  };
  command_.add_option_function<std::string>(about.name, read, about.help)
      ->type_name(about.placeholder);
}

}  // namespace validation
