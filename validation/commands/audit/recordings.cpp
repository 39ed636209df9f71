#include "commands/audit/recordings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/columns.hpp"
#include "formats/trace/titles.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

// `-Z_Force`, `0.001*x` or `-1/2*x`; but a column's own title may look like one of those.
std::pair<double, std::string> factor_and_name(const Trace& trace, const std::string& text) {
  const auto has_it = [&](const TraceColumn& column) {
    return column.title == text || column.name == text;
  };
  if (std::ranges::any_of(trace.columns, has_it)) return {1, text};
  const std::size_t star = text.find('*');
  if (star == std::string::npos)
    return text.starts_with('-') ? std::pair(-1.0, text.substr(1)) : std::pair(1.0, text);
  try {
    const double factor = Number::parse(text.substr(0, star)).to_double();
    if (!(std::abs(factor) >= 1e-30 && std::abs(factor) <= 1e30))
      throw std::invalid_argument("its size must be between 1e-30 and 1e30");
    return {factor, text.substr(star + 1)};
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("--column: the factor in {}: {}", in_quotes(text), error.what()));
  }
}

void scale(Signal& signal, double factor) {
  if (factor == 1) return;
  for (double& value : signal.values) value *= factor;
  for (double& value : signal.rounding) value *= std::abs(factor);
  signal.name = factor == -1 ? "-" + signal.name : fmt::format("{:g}*{}", factor, signal.name);
}

class Pairing {
 public:
  Pairing(const Trace& trace, const Scene& scene, const Timing& timing)
      : trace_(trace),
        scene_(scene),
        timing_(timing),
        columns_(std::make_shared<const Scene>(scene)) {}

  void add_named(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals != std::string::npos) {
      const auto [factor, name] = factor_and_name(trace_, text.substr(equals + 1));
      return add(columns_.find(text.substr(0, equals), {.file = "--column"}),
                 find_column(trace_, name), factor);
    }
    const std::size_t index = find_column(trace_, text);
    const Column* column = same_name(index);
    if (column == nullptr) column = same_axis(index);
    if (column == nullptr) column = same_reaction(index);
    if (column == nullptr) throw unpaired("the scene has no column " + in_quotes(text));
    add(*column, index);
  }

  void add_all() {
    for (const auto counterpart :
         {&Pairing::same_name, &Pairing::same_axis, &Pairing::same_reaction}) {
      for (std::size_t i = 0; i < trace_.columns.size(); ++i) {
        if (const Column* column = (this->*counterpart)(i)) add(*column, i);
      }
      if (!recordings_.empty()) return;
    }
    throw unpaired("no column has the name of one of the scene's");
  }

  std::vector<Recording> recordings() && { return std::move(recordings_); }

 private:
  [[nodiscard]] const Column* same_name(std::size_t index) const {
    const TraceColumn& recorded = trace_.columns[index];
    for (const Column& column : columns_.all()) {
      if (column.unit != "s" && (column.name == recorded.name || column.name == recorded.title))
        return &column;
    }
    return nullptr;
  }

  // Where only one body moves, a column such as Z_Pos can only be its position.
  [[nodiscard]] const Column* same_axis(std::size_t index) const {
    const auto moves = [](const Body& body) { return body.moves(); };
    const TraceColumn& recorded = trace_.columns[index];
    const char axis = trace_format::axis_named({recorded.name, recorded.unit});
    if (axis == 0 || !scene_.deformables.empty() ||
        std::count_if(scene_.bodies.begin(), scene_.bodies.end(), moves) != 1)
      return nullptr;
    return &columns_.find(std::find_if(scene_.bodies.begin(), scene_.bodies.end(), moves)->name +
                          "." + axis);
  }

  // Where only one joint has columns, one such as Z_Force can only be its reaction.
  [[nodiscard]] const Column* same_reaction(std::size_t index) const {
    const auto reports = [](const Joint& joint) {
      return !joint.name.empty() && !joint.is_hinge_table();
    };
    const TraceColumn& recorded = trace_.columns[index];
    const std::string part = trace_format::reaction_named({recorded.name, recorded.unit});
    if (part.empty() || std::ranges::count_if(scene_.joints, reports) != 1) return nullptr;
    return &columns_.find(std::ranges::find_if(scene_.joints, reports)->name + "." + part);
  }

  [[nodiscard]] InputError unpaired(const std::string& cause) const {
    constexpr std::size_t kMostListed = 40;
    const std::vector<Column>& all = columns_.all();
    std::string names;
    for (std::size_t i = 1; i < std::min(all.size(), kMostListed); ++i)
      names += (i > 1 ? ", " : "") + all[i].name;
    return error_at(
        trace_.file, 0,
        fmt::format("{}; pair them with --column SCENE_COLUMN=TRACE_COLUMN\nIts columns "
                    "are: {}\nThe scene's are: {}{}",
                    cause, list_columns(trace_), names, all.size() > kMostListed ? ", …" : ""));
  }

  void add(const Column& column, std::size_t index, double factor = 1) {
    if (std::any_of(recordings_.begin(), recordings_.end(),
                    [&](const Recording& other) { return other.column == column.name; }))
      throw unpaired("two columns stand for " + in_quotes(column.name));
    // A force is recorded after the step that it acted in, so the first frame has none.
    Timing timing = timing_;
    if (column.unit.starts_with("N") && timing.from.value_or(0) == 0) timing.from = 1e-300;
    Signal signal = signal_of(trace_, index, timing);
    if (signal.size() < 2)
      throw error_at(trace_.file, 0,
                     in_quotes(signal.name) + " has one sample, which shows no motion");
    if (signal.times.front() < 0) {
      throw error_at(trace_.file, 0,
                     fmt::format("the trace starts at {:g} s, before the scene does; give --from 0",
                                 signal.times.front()));
    }
    // A factor stands for the conversion of a unit that is not known.
    const bool is_converted = std::abs(factor) != 1 && !trace_format::to_si(signal.unit);
    if (!signal.unit.empty() && !column.unit.empty() && signal.unit != column.unit &&
        !is_converted) {
      throw unpaired(fmt::format("the unit of {} cannot be turned into that of {}, {}",
                                 in_quotes(signal.name), column.name, column.unit));
    }
    signal.unit = column.unit;
    scale(signal, factor);
    recordings_.push_back({column.name, std::move(signal)});
  }

  const Trace& trace_;
  const Scene& scene_;
  const Timing& timing_;
  Columns columns_;
  std::vector<Recording> recordings_;
};

}  // namespace

std::vector<Recording> recordings_of(const Trace& trace, const Scene& scene,
                                     const std::vector<std::string>& names, const Timing& timing) {
  Pairing pairing(trace, scene, timing);
  for (const std::string& name : names) pairing.add_named(name);
  if (names.empty()) pairing.add_all();
  return std::move(pairing).recordings();
}

}  // namespace validation
