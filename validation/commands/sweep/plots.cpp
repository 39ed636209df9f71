#include "commands/sweep/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "commands/sweep/values.hpp"

namespace validation {
namespace {

constexpr std::size_t kLinesInAPlot = 6;
constexpr std::size_t kMostPlots = 6;  // of each figure
constexpr std::size_t kMostExpectations = 3;

struct PlottedFigure {
  std::string title;
  std::string label;
  bool is_error = false;
  std::function<std::string(const Figures&)> of;
};

/// The points that differ only along x, in order of x.
struct PlotLine {
  std::string label;
  std::vector<std::pair<double, std::size_t>> points;
};

struct Layout {
  std::string x_label = "point";
  bool log_x = false;
  reports::Marker marker = reports::Marker::points;
  std::vector<PlotLine> lines;
  std::size_t lines_in_a_plot = kLinesInAPlot;
};

std::optional<double> plottable(const std::string& text) {
  const std::optional<Number> number = as_number(text);
  if (!number || !std::isfinite(number->to_double())) return std::nullopt;
  return number->to_double();
}

// Empty unless all of the axis's values are numbers.
std::vector<double> numbers_of(const Axis& axis) {
  std::vector<double> numbers;
  for (const std::string& value : axis.values) {
    const std::optional<double> number = plottable(value);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

// Whether the middle value is nearer the middle of a logarithmic axis than of a linear one.
bool suits_logarithms(std::vector<double> x) {
  std::sort(x.begin(), x.end());
  if (x.front() <= 0 || x.back() < 4 * x.front()) return false;
  const double middle = (x[x.size() / 2] + x[(x.size() - 1) / 2]) / 2;
  return middle < (std::sqrt(x.front() * x.back()) + (x.front() + x.back()) / 2) / 2;
}

// A manifest's folder would fill the legend, and is left out unless it tells two solvers apart.
std::string solver_label(const Axis& axis, const std::string& value) {
  const auto shortened = [](const std::string& name) {
    const bool is_manifest = name.ends_with(".toml") && !name.starts_with("exec:");
    return is_manifest ? name.substr(name.rfind('/') + 1) : name;
  };
  return std::ranges::count(axis.values, shortened(value), shortened) == 1 ? shortened(value)
                                                                           : value;
}

// An axis's value with as much of its key as it needs to be understood.
std::string label_of(const Axis& axis, const std::string& value) {
  if (axis.key == kSolverKey) return solver_label(axis, value);
  if (axis.key == "solver.method") return value;
  return axis.key.substr(axis.key.find('.') + 1) + " " + value;
}

std::string line_label(const Grid& grid, std::size_t point, std::size_t x_axis) {
  std::string label;
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    if (axis == x_axis || grid.axes[axis].values.size() == 1) continue;
    label += (label.empty() ? "" : ", ") + label_of(grid.axes[axis], grid.value(point, axis));
  }
  return label.empty() ? "measured" : label;
}

Layout along_axis(const Grid& grid, std::size_t x_axis) {
  const std::vector<double> x = numbers_of(grid.axes[x_axis]);
  Layout layout{grid.axes[x_axis].key, suits_logarithms(x), reports::Marker::line};
  std::size_t step = 1;  // between points that are neighbours along x
  for (std::size_t axis = x_axis + 1; axis < grid.axes.size(); ++axis)
    step *= grid.axes[axis].values.size();
  for (std::size_t first = 0; first < grid.size(); ++first) {
    if (grid.place(first, x_axis) != 0) continue;
    PlotLine& line = layout.lines.emplace_back(PlotLine{line_label(grid, first, x_axis)});
    for (std::size_t i = 0; i < x.size(); ++i) line.points.emplace_back(x[i], first + i * step);
    std::sort(line.points.begin(), line.points.end());
  }
  // Where the lines need several plots, each gets whole rounds of the axis that changes fastest.
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    const std::size_t count = grid.axes[axis].values.size();
    if (axis == x_axis || count == 1 || layout.lines.size() <= kLinesInAPlot) continue;
    layout.lines_in_a_plot = std::min(count, kLinesInAPlot);
  }
  return layout;
}

Layout layout_of(const Grid& grid) {
  std::optional<std::size_t> x_axis;
  std::size_t most = 1;
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    const std::size_t count = numbers_of(grid.axes[axis]).size();
    if (count <= most) continue;
    x_axis = axis;
    most = count;
  }
  if (x_axis) return along_axis(grid, *x_axis);
  Layout layout;
  for (std::size_t point = 0; point < grid.size(); ++point) {
    layout.lines.push_back(
        {line_label(grid, point, grid.axes.size()), {{static_cast<double>(point + 1), point}}});
  }
  return layout;
}

// A line across a point that has no figure would claim one, so such a series is drawn as dots.
reports::Series series_of(const FinishedSweep& finished, const PlottedFigure& quantity,
                          const PlotLine& line, reports::Marker marker) {
  reports::Series series{.label = line.label, .marker = marker};
  bool after_gap = false;
  for (const auto& [x, point] : line.points) {
    const std::optional<double> y = plottable(quantity.of(finished.points[point]));
    if (y && after_gap) series.marker = reports::Marker::points;
    if (y) series.points.push_back({x, *y});
    if (!y && !series.points.empty()) after_gap = true;
  }
  if (series.points.size() == 1) series.marker = reports::Marker::points;
  return series;
}

bool all_positive(const reports::Plot& plot) {
  for (const reports::Series& series : plot.series) {
    for (const auto& point : series.points) {
      if (point[1] <= 0) return false;
    }
  }
  return true;
}

void plot_quantity(const FinishedSweep& finished, const Layout& layout,
                   const PlottedFigure& quantity, reports::Case& page) {
  const std::size_t shown = std::min(layout.lines.size(), kMostPlots * layout.lines_in_a_plot);
  for (std::size_t first = 0; first < shown; first += layout.lines_in_a_plot) {
    reports::Plot plot{quantity.title, layout.x_label, quantity.label, layout.log_x};
    for (std::size_t i = first; i < std::min(shown, first + layout.lines_in_a_plot); ++i) {
      reports::Series series = series_of(finished, quantity, layout.lines[i], layout.marker);
      if (!series.points.empty()) plot.series.push_back(std::move(series));
    }
    plot.log_y = quantity.is_error && all_positive(plot);
    if (!plot.series.empty()) page.plots.push_back(std::move(plot));
  }
}

// A thread's processor time is steadier than the clock, but leaves out an outside program's.
bool are_all_built_in(const Grid& grid) {
  const auto is_built_in = [](const std::string& value) {
    return std::ranges::count(all_solvers(), value.substr(0, value.find(':')), &Solver::name) > 0;
  };
  return std::ranges::all_of(grid.axes, [&](const Axis& axis) {
    return axis.key != kSolverKey || std::ranges::all_of(axis.values, is_built_in);
  });
}

Layout by_cost(const FinishedSweep& finished, Layout layout) {
  const bool is_built_in = are_all_built_in(finished.sweep.grid);
  const auto cost = is_built_in ? &Figures::cpu_seconds : &Figures::wall_seconds;
  // Points are joined only along a setting of the solver's, which is what buys accuracy.
  if (!layout.x_label.starts_with("solver.") && !layout.x_label.starts_with("settings."))
    layout.marker = reports::Marker::points;
  layout.x_label = is_built_in ? "processor time of the run (s)" : "elapsed time of the run (s)";
  layout.log_x = true;
  for (PlotLine& line : layout.lines) {
    for (auto& [x, point] : line.points) x = plottable(finished.points[point].*cost).value_or(0);
  }
  return layout;
}

}  // namespace

void add_plots(const FinishedSweep& finished, reports::Case& page) {
  const Layout layout = layout_of(finished.sweep.grid);
  plot_quantity(finished, layout, {"Largest error", "error (m)", true, &Figures::error}, page);
  plot_quantity(
      finished, by_cost(finished, layout),
      {"Error against cost: lower and further left is better", "error (m)", true, &Figures::error},
      page);
  std::vector<PlottedFigure> quantities{
      {"Energy drift", "energy drift (J)", true, &Figures::energy_drift},
      {"Error against the continuum", "mesh error (%)", true, &Figures::mesh_error}};
  const std::vector<std::string>& columns = finished.sweep.expectations;
  for (std::size_t i = 0; i < std::min(columns.size(), kMostExpectations); ++i) {
    quantities.push_back(
        {fmt::format("Expectation {}", i + 1), columns[i], false, [i](const Figures& figures) {
           return i < figures.expectations.size() ? figures.expectations[i].value : "";
         }});
  }
  for (const PlottedFigure& quantity : quantities) plot_quantity(finished, layout, quantity, page);

  const std::size_t most = kMostPlots * layout.lines_in_a_plot;
  if (layout.lines.size() > most) {
    page.notes.push_back(fmt::format("the plots show {} of the {} lines; sweep.csv has all", most,
                                     layout.lines.size()));
  }
}

}  // namespace validation
