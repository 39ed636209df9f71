#include "figure_files.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <set>

#include "escape.hpp"
#include "page/figures.hpp"
#include "replay.hpp"

namespace reports {
namespace {

std::string plain_words(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  std::string words;
  for (const char c : text.substr(0, kLongest)) {
    if (c > 0 && std::isalnum(c) != 0) {
      words += static_cast<char>(std::tolower(c));
    } else if (!words.empty() && words.back() != '-') {
      words += '-';
    }
  }
  if (words.ends_with('-')) words.pop_back();
  return words;
}

std::string points_csv(const Plot& plot) {
  const auto cell = [](double value) { return std::isnan(value) ? "" : fmt::format("{}", value); };
  std::string csv = fmt::format("series,{},{}\n", csv_cell(plot.x_label), csv_cell(plot.y_label));
  for (const Series& series : plot.series) {
    const std::string label = csv_cell(series.label);
    for (const auto& [x, y] : series.points)
      csv += fmt::format("{},{},{}\n", label, cell(x), cell(y));
  }
  return csv;
}

}  // namespace

std::vector<NamedPlot> plots_of(const Results& results) {
  std::vector<NamedPlot> plots;
  for (const Case& entry : results.cases) {
    if (entry.replay && !entry.replay->errors.series.empty())
      plots.push_back({entry.id, entry.replay->errors});
    for (const Plot& plot : entry.plots) plots.push_back({entry.id, plot});
  }
  return plots;
}

std::vector<FileText> figure_files(std::span<const NamedPlot> plots,
                                   const std::filesystem::path& folder) {
  std::vector<FileText> files;
  std::set<std::string> taken;
  for (const auto& [subject, plot] : plots) {
    std::string stem = plain_words(subject);
    const std::string title = plain_words(plot.title.substr(0, plot.title.find(": ")));
    stem += stem.empty() || title.empty() ? title : "-" + title;
    if (stem.empty()) stem = "plot";
    std::string name = stem;
    for (int count = 2; !taken.insert(name).second; ++count)
      name = fmt::format("{}-{}", stem, count);
    files.push_back({folder / (name + ".svg"), page::svg_file(plot, subject)});
    files.push_back({folder / (name + ".csv"), points_csv(plot)});
  }
  return files;
}

}  // namespace reports
