#include "history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "escape.hpp"
#include "page/figures.hpp"
#include "page/parts.hpp"
#include "wording.hpp"

namespace reports {
namespace {

constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

/// One figure in each run.
struct Track {
  const Check* latest = nullptr;
  std::vector<double> values;
  Series failures{.label = "failed", .marker = Marker::points};

  [[nodiscard]] bool moved() const {
    return std::any_of(values.begin(), values.end(),
                       [&](double value) { return value != values.front(); });
  }
};

std::vector<Track> tracks_of(std::span<const NamedResults> runs) {
  std::vector<Track> tracks;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;  // by id and unit
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const Check& check : runs[run].results.checks) {
      if (check.measured.empty()) continue;
      const auto [place, is_new] = places.try_emplace({check.id, check.unit}, tracks.size());
      if (is_new) tracks.push_back({.values = std::vector(runs.size(), kAbsent)});
      Track& track = tracks[place->second];
      track.latest = &check;
      track.values[run] = number(check.measured);
      if (check.status == Status::fail)
        track.failures.points.push_back({static_cast<double>(run + 1), track.values[run]});
    }
  }
  return tracks;
}

Plot plot_of(const Track& track) {
  const Check& check = *track.latest;
  Series measured{.label = "measured"};
  double low = std::numeric_limits<double>::infinity();
  double high = 0;
  for (std::size_t run = 0; run < track.values.size(); ++run) {
    const double value = track.values[run];
    measured.points.push_back({static_cast<double>(run + 1), value});
    if (!std::isfinite(value)) {
      measured.label = "measured, where there is a figure";
      continue;
    }
    low = std::min(low, value);
    high = std::max(high, value);
  }
  Plot plot{.title = check.id,
            .x_label = "run",
            .y_label = check.unit.empty() ? "error" : "error (" + check.unit + ")",
            .log_y = low > 0 && high > 30 * low,
            .series = {measured}};
  if (!track.failures.points.empty()) plot.series.push_back(track.failures);
  return plot;
}

Table run_table(std::span<const NamedResults> runs) {
  Table table{.heads = {"run", "file", "commit", "checks"}};
  for (const NamedResults& run : runs) {
    table.rows.push_back(
        {std::to_string(table.rows.size() + 1), run.name, run.results.made.commit,
         counts_in_words(run.results) + (run.results.made.thorough ? " (thorough)" : "")});
  }
  return table;
}

}  // namespace

std::vector<NamedPlot> plots_of(std::span<const NamedResults> runs) {
  const std::vector<Track> tracks = tracks_of(runs);
  std::vector<NamedPlot> plots;
  plots.reserve(tracks.size());
  for (const Track& track : tracks) plots.push_back({.plot = plot_of(track)});
  return plots;
}

std::string to_history(std::span<const NamedResults> runs) {
  std::string moved;
  std::string steady;
  std::size_t moved_count = 0;
  const std::vector<Track> tracks = tracks_of(runs);
  for (const Track& track : tracks) {
    (track.moved() ? moved : steady) += page::figure(plot_of(track));
    moved_count += track.moved() ? 1 : 0;
  }
  return page::document(
      "Hooke history",
      fmt::format("<header><h1>Hooke "
                  "<span>history</span></h1></header>\n<section><h2>Runs</h2>{}</section>\n"
                  "<section><h2>{} of {} moved</h2><p class=quiet>Each is an error: lower is "
                  "better.</p><div class=gallery>{}</div></section>\n"
                  "<details class=more><summary>{} stayed the same</summary><div "
                  "class=gallery>{}</div></details>\n",
                  page::table(run_table(runs), runs.size()), moved_count,
                  counted(tracks.size(), "figure"), moved,
                  counted(tracks.size() - moved_count, "figure"), steady));
}

}  // namespace reports
