#include "commands/audit/audit.hpp"

#include <fmt/format.h>

#include <cmath>

#include "commands/audit/audit_report.hpp"
#include "commands/common/commands.hpp"
#include "commands/common/figures_flag.hpp"
#include "commands/common/provenance.hpp"
#include "commands/common/tolerances.hpp"
#include "escape.hpp"
#include "report_files.hpp"
#include "terminal.hpp"

namespace validation {
namespace {

using Text = std::optional<std::string>;

struct AuditFlags {
  std::string trace;
  Text scene;
  Text mass;
  Text stiffness;
  Text damping;
  std::vector<std::string> columns;
  Text time;
  Text time_unit;
  Text dt;
  Text from;
  Text to;
  std::vector<std::string> tolerances;
  bool strict = false;
  bool json = false;
  std::string out = "hooke-report";
  FiguresFlag figures;
};

enum class Sign { any, not_negative, positive };

std::optional<double> number_of(std::string_view flag, const Text& text, Sign sign) {
  constexpr double kRange = 1e30;
  if (!text) return std::nullopt;
  try {
    const Number number = Number::parse(*text);
    if (sign == Sign::positive && number <= 0) throw std::invalid_argument("it must be above zero");
    if (sign != Sign::any && number < 0) throw std::invalid_argument("it must not be negative");
    const double value = number.to_double();
    if (number != 0 && !(std::abs(value) <= kRange && std::abs(value) >= 1 / kRange))
      throw std::invalid_argument("its size must be between 1e-30 and 1e30");
    return value;
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("{}: {}", flag, error.what()));
  }
}

std::optional<IntendedSpring> spring_of(const AuditFlags& options) {
  if (!options.mass && !options.stiffness && !options.damping) return std::nullopt;
  if (options.scene)
    throw InputError("give --scene, or --mass, --stiffness and --damping, but not both");
  if (!options.mass || !options.stiffness)
    throw InputError("an intended spring needs both --mass and --stiffness");
  return IntendedSpring{*number_of("--mass", options.mass, Sign::positive),
                        *number_of("--stiffness", options.stiffness, Sign::positive),
                        number_of("--damping", options.damping, Sign::not_negative).value_or(0)};
}

AuditTolerance tolerance_of(const std::vector<std::string>& texts) {
  if (texts.empty()) return {.relative = 0.01};
  const ToleranceSum sum = parse_tolerances(texts);
  return {sum.absolute.to_double(), sum.relative.to_double()};
}

AuditRequest request_of(const AuditFlags& options) {
  AuditRequest request{.columns = options.columns,
                       .timing = {.column = options.time,
                                  .row_interval = number_of("--dt", options.dt, Sign::positive),
                                  .from = number_of("--from", options.from, Sign::any),
                                  .to = number_of("--to", options.to, Sign::any),
                                  .unit = options.time_unit},
                       .spring = spring_of(options),
                       .tolerance = tolerance_of(options.tolerances)};
  const Timing& timing = request.timing;
  if (timing.column && timing.row_interval) throw InputError("give --time or --dt, but not both");
  if (timing.unit && timing.row_interval)
    throw InputError("give --time-unit or --dt, but not both");
  if (timing.from && timing.to && *timing.from >= *timing.to)
    throw InputError("--from must be before --to");
  if (!options.scene && options.columns.size() > 1)
    throw InputError("without --scene one column is audited at a time; give --column once");
  if (!options.scene && !request.spring && !options.tolerances.empty())
    throw InputError("--tolerance needs --scene, or --mass and --stiffness, to compare with");
  if (options.scene) request.scene = load_scene(*options.scene, {});
  return request;
}

// The verdict comes first, in place of the case's notes and facts.
std::string for_terminal(reports::Results results) {
  reports::Case& entry = results.cases.front();
  std::string text;
  for (const std::string& note : entry.notes) text += reports::one_line(note) + "\n";
  entry.notes.clear();
  entry.facts.clear();
  return text + "\n" +
         reports::to_terminal(results, {.colour = wants_colour(), .every_check = true});
}

ExitStatus audit(const AuditFlags& options, const std::string& command_line) {
  const AuditRequest request = request_of(options);
  const Audit found = audit_trace(read_trace(options.trace), request);
  reports::Results results = results_of(found);
  results.made = provenance();
  results.made.command = command_line;
  const std::string file = std::filesystem::path(options.trace).filename().string();
  results.made.solver = found.can_judge_solver()
                            ? "behind " + file
                            : "not judged, as " + file + " shows no linear oscillator";
  results.cases.front().rerun = command_line;

  const std::filesystem::path folder = options.out;
  options.figures.prepare();
  reports::write_reports(results, folder, options.figures.files_of(results));
  fmt::print(stderr, "hooke: wrote {}\n", (folder / "report.html").string());
  const bool holds =
      reports::tally(results.checks).holds() && (!options.strict || found.caveats.empty());
  print(options.json ? json_of(found, holds) : for_terminal(results));
  return holds ? kAllHeld : kCheckFailed;
}

Action declare_audit(Flags& flags) {
  const auto options = std::make_shared<AuditFlags>();
  flags.add({.name = "TRACE", .help = "A table with a row for each time", .required = true},
            options->trace);
  flags.add({"--column", "NAME",
             "The column to audit, by name or by number from 1. With --scene it\nmay be repeated, "
             "and may be SCENE_COLUMN=TRACE_COLUMN, with - or\nFACTOR* before the trace's"},
            options->columns);
  flags.add({"--time", "NAME", "The column of times"}, options->time);
  flags.add({"--time-unit", "UNIT", "Their unit: s, ms, us, ns or min"}, options->time_unit);
  flags.add({"--dt", "SECONDS", "The time between rows, in place of a column"}, options->dt);
  flags.add({"--from", "SECONDS", "Leave out what is earlier"}, options->from);
  flags.add({"--to", "SECONDS", "Leave out what is later"}, options->to);
  flags.add({"--mass", "KG", "The intended spring's mass"}, options->mass);
  flags.add({"--stiffness", "N/M", "Its stiffness"}, options->stiffness);
  flags.add({"--damping", "N.S/M", "Its damping (default 0)"}, options->damping);
  flags.add({"--scene", "FILE", "Compare with this scene's exact motion"}, options->scene);
  flags.add({"--tolerance", "X",
             "The gap to accept: in SI units, or a share of the amplitude such as\n1%, the "
             "default. Given twice, the two add"},
            options->tolerances);
  flags.add({"--strict", "", "Exit with 1 on WARN too"}, options->strict);
  flags.add({"--json", "", "Print the findings as JSON"}, options->json);
  flags.add({"--out", "DIR", "Where the reports go (default hooke-report)"}, options->out);
  options->figures.declare(flags);
  return [options](const std::string& command_line) { return audit(*options, command_line); };
}

}  // namespace

constinit const Command kAuditCommand{
    "audit", "Judge a trajectory that another solver recorded",
    "hooke audit examples/spring.csv --mass 1 --stiffness 100 --damping 2\n  hooke audit "
    "examples/spring.csv --scene examples/spring.toml --tolerance 25%",
    declare_audit};

}  // namespace validation
