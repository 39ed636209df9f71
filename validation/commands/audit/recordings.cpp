#include "commands/audit/recordings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/columns.hpp"
#include "formats/trace/titles.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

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
      return add(columns_.find(text.substr(0, equals), {.file = "--column"}),
                 find_column(trace_, text.substr(equals + 1)));
    }
    const std::size_t index = find_column(trace_, text);
    const Column* column = same_name(index);
    if (column == nullptr) column = same_axis(index);
    if (column == nullptr) throw unpaired("the scene has no column " + in_quotes(text));
    add(*column, index);
  }

  void add_all() {
    for (const auto counterpart : {&Pairing::same_name, &Pairing::same_axis}) {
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

  void add(const Column& column, std::size_t index) {
    if (std::any_of(recordings_.begin(), recordings_.end(),
                    [&](const Recording& other) { return other.column == column.name; }))
      throw unpaired("two columns stand for " + in_quotes(column.name));
    // A force is recorded after the step that it acted in, so the first frame has none.
    Timing timing = timing_;
    if (column.unit == "N" && timing.from.value_or(0) == 0) timing.from = 1e-300;
    Signal signal = signal_of(trace_, index, timing);
    if (signal.size() < 2)
      throw error_at(trace_.file, 0,
                     in_quotes(signal.name) + " has one sample, which shows no motion");
    if (signal.times.front() < 0) {
      throw error_at(trace_.file, 0,
                     fmt::format("the trace starts at {:g} s, before the scene does; give --from 0",
                                 signal.times.front()));
    }
    if (!signal.unit.empty() && !column.unit.empty() && signal.unit != column.unit) {
      throw unpaired(fmt::format("the unit of {} cannot be turned into that of {}, {}",
                                 in_quotes(signal.name), column.name, column.unit));
    }
    signal.unit = column.unit;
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
