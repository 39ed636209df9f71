#include "page/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "escape.hpp"
#include "page/axis.hpp"
#include "page/parts.hpp"

namespace reports::page {
namespace {

// A plot has a picture's size, in units of about half a pixel, so whole numbers are fine enough.
constexpr int kLeft = 138;
constexpr int kRight = Picture::kWidth - 36;
constexpr int kTop = 16;
constexpr int kBottom = Picture::kHeight - 84;
constexpr std::size_t kMostDotsOnALine = 12;

struct Point {
  long x;
  long y;
};

struct Frame {
  Axis x;
  Axis y;

  [[nodiscard]] long across(double value) const {
    return std::lround(kLeft + x.share(value) * (kRight - kLeft));
  }
  [[nodiscard]] long down(double value) const {
    return std::lround(kBottom - y.share(value) * (kBottom - kTop));
  }
};

Frame frame_for(const Plot& plot) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Series& series : plot.series) {
    for (const auto& [x, y] : series.points) {
      xs.push_back(x);
      ys.push_back(y);
    }
  }
  return {{xs, plot.log_x}, {ys, plot.log_y}};
}

std::string axes(const Plot& plot, const Frame& frame) {
  std::string grid;
  std::string below;
  std::string beside;
  for (const Tick& tick : frame.x.ticks()) {
    grid += fmt::format("M{} {}V{}", frame.across(tick.value), kTop, kBottom);
    below += fmt::format(R"(<text x="{}" y="{}">{}</text>)", frame.across(tick.value), kBottom + 32,
                         tick.label);
  }
  for (const Tick& tick : frame.y.ticks()) {
    grid += fmt::format("M{} {}H{}", kLeft, frame.down(tick.value), kRight);
    beside += fmt::format(R"(<text x="{}" y="{}">{}</text>)", kLeft - 10,
                          frame.down(tick.value) + 8, tick.label);
  }
  return fmt::format(
      R"(<path class="grid" d="{}"/><path class="axis" d="M{} {}V{}H{}"/>{}<g class="end">{}</g>)"
      R"svg(<text x="{}" y="{}">{}</text><text transform="rotate(-90)" x="{}" y="22">{}</text>)svg",
      grid, kLeft, kTop, kBottom, kRight, below, beside, (kLeft + kRight) / 2, kBottom + 72,
      markup_text(plot.x_label), -(kTop + kBottom) / 2, markup_text(plot.y_label));
}

/// The stretches of a series between the points that the axes cannot show.
std::vector<std::vector<Point>> stretches(const Series& series, const Frame& frame) {
  std::vector<std::vector<Point>> all;
  bool broken = true;
  for (const auto& [x, y] : series.points) {
    const bool shows = frame.x.can_show(x) && frame.y.can_show(y);
    if (shows && broken) all.emplace_back();
    if (shows) all.back().push_back({frame.across(x), frame.down(y)});
    broken = !shows;
  }
  return all;
}

double distance_from(const Point& a, const Point& b, const Point& p) {
  const auto along = static_cast<double>((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y));
  const auto squared = static_cast<double>((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
  const double t = squared == 0 ? 0 : std::clamp(along / squared, 0.0, 1.0);
  return std::hypot(static_cast<double>(p.x - a.x) - t * static_cast<double>(b.x - a.x),
                    static_cast<double>(p.y - a.y) - t * static_cast<double>(b.y - a.y));
}

/// Relative moves through the points, less those within a unit of a straight line.
std::string polyline(std::span<const Point> points) {
  std::string path = fmt::format("M{} {}l0 0", points[0].x, points[0].y);
  std::size_t from = 0;
  for (std::size_t to = 1; to < points.size(); ++to) {
    const auto strays = [&](const Point& p) {
      return distance_from(points[from], points[to + 1], p) > 1;
    };
    const std::span passed = points.subspan(from + 1, to - from);
    if (to + 1 < points.size() && std::none_of(passed.begin(), passed.end(), strays)) continue;
    path += fmt::format("{: }{: }", points[to].x - points[from].x, points[to].y - points[from].y);
    from = to;
  }
  return path;
}

std::string style_of(const Series& series, std::size_t index) {
  return fmt::format("c{} {}", index % kColours, name_of(series.marker));
}

std::string drawn(const Series& series, std::size_t index, const Frame& frame) {
  const bool has_dots = series.marker == Marker::points ||
                        (series.marker == Marker::line && series.points.size() <= kMostDotsOnALine);
  std::string line;
  std::string dots;
  for (const std::vector<Point>& stretch : stretches(series, frame)) {
    if (series.marker != Marker::points) line += polyline(stretch);
    if (!has_dots) continue;
    for (const Point& point : stretch) dots += fmt::format("M{} {}h0", point.x, point.y);
  }
  std::string svg;
  if (!line.empty())
    svg += fmt::format(R"(<path class="{}" d="{}"/>)", style_of(series, index), line);
  if (!dots.empty())
    svg += fmt::format(R"(<path class="c{} points" d="{}"/>)", index % kColours, dots);
  return svg;
}

/// Empty if no series has anything to show.
std::string drawing_of(const Plot& plot, const Frame& frame) {
  std::string lines;
  std::string guides;  // on top, or a line that agrees with one would hide it
  for (std::size_t i = 0; i < plot.series.size(); ++i) {
    const Series& series = plot.series[i];
    (series.marker == Marker::dashes ? guides : lines) += drawn(series, i, frame);
  }
  return lines.empty() && guides.empty() ? "" : axes(plot, frame) + lines + guides;
}

std::string legend_text(const Series& series, const Frame& frame) {
  const auto is_zero = [](const auto& point) { return point[1] == 0; };
  const std::vector<std::array<double, 2>>& points = series.points;
  const bool all_zero = !points.empty() && std::all_of(points.begin(), points.end(), is_zero);
  return series.label + (all_zero                           ? ": exactly zero"
                         : stretches(series, frame).empty() ? ": nothing to show"
                                                            : "");
}

/// Lines of at most `most` characters, broken at a space where there is one.
std::vector<std::string> wrapped(std::string_view text, std::size_t most) {
  std::vector<std::string> lines(1);
  for (const char c : one_line(text)) {
    lines.back() += c;
    if (length_of(lines.back()) <= most) continue;
    const std::size_t space = lines.back().rfind(' ');
    const std::size_t cut = space == std::string::npos ? lines.back().size() - 1 : space + 1;
    lines.push_back(lines.back().substr(cut));
    lines[lines.size() - 2].resize(cut);
  }
  return lines;
}

/// With the light page's colour for each `var(--name)`, which few programs but browsers know.
std::string with_plain_colours(std::string css) {
  const std::string_view page = stylesheet();
  for (std::size_t at = css.find("var("); at != std::string::npos; at = css.find("var(", at)) {
    const std::size_t end = css.find(')', at);
    const std::size_t colour = page.find('#', page.find(css.substr(at + 4, end - at - 4) + ":"));
    css.replace(at, end + 1 - at, page.substr(colour, page.find(';', colour) - colour));
  }
  return css;
}

std::string framed(const std::string& title, const std::string& svg, const std::string& legend) {
  const std::string drawing =
      svg.empty() ? ""
                  : fmt::format(R"(<svg viewBox="0 0 {} {}" role=img aria-label="{}">{}</svg>)",
                                Picture::kWidth, Picture::kHeight, markup_text(title), svg);
  return fmt::format("<figure><figcaption>{}</figcaption>{}<p class=legend>{}</p></figure>\n",
                     markup_text(title), drawing, legend);
}

std::string outline(const Picture::Facet& facet) {
  return fmt::format("M{} {} {} {} {} {}z", facet[0], facet[1], facet[2], facet[3], facet[4],
                     facet[5]);
}

}  // namespace

bool is_gap(const Series& series) { return series.label.empty() && series.points.empty(); }

void put_series(Plot& plot, std::size_t place, Series series) {
  if (place >= kColours) series.marker = Marker::dashes;
  if (place >= plot.series.size()) plot.series.resize(place + 1);
  plot.series[place] = std::move(series);
}

std::string figure(const Plot& plot) {
  const Frame frame = frame_for(plot);
  std::string legend;
  for (std::size_t i = 0; i < plot.series.size(); ++i) {
    if (is_gap(plot.series[i])) continue;
    legend += fmt::format(R"(<span class="{}">{}</span>)", style_of(plot.series[i], i),
                          markup_text(legend_text(plot.series[i], frame)));
  }
  return framed(plot.title, drawing_of(plot, frame), legend);
}

std::array<long, 4> box_in(const Plot& plot, double from, double to) {
  const Frame frame = frame_for(plot);
  return {frame.across(from), frame.across(to), kTop, kBottom};
}

std::string svg_file(const Plot& plot, const std::string& subject) {
  constexpr int kMargin = 16;
  constexpr int kLineHeight = 33;
  constexpr std::size_t kLineLength = 54;
  std::string svg;
  int y = 0;
  const auto write = [&](const std::string& text, const char* style, int x, std::size_t length) {
    for (const std::string& line : wrapped(text, length)) {
      svg += fmt::format(R"(<text class="{}" x="{}" y="{}">{}</text>)", style, x, y += kLineHeight,
                         markup_text(line));
    }
  };
  write(plot.title, "title", Picture::kWidth / 2, kLineLength);
  if (!subject.empty()) write(subject, "subject", Picture::kWidth / 2, kLineLength);

  const Frame frame = frame_for(plot);
  const std::string drawing = drawing_of(plot, frame);
  svg += fmt::format("\n<g transform=\"translate(0 {})\">{}</g>\n", y + kMargin, drawing);
  y += kMargin + (drawing.empty() ? 0 : Picture::kHeight);
  for (std::size_t i = 0; i < plot.series.size(); ++i) {
    const Series& series = plot.series[i];
    if (is_gap(series)) continue;
    const bool is_dot = series.marker == Marker::points;
    svg += fmt::format(R"(<path class="{}" d="M{} {}h{}"/>)", style_of(series, i),
                       kLeft - (is_dot ? 43 : 70), y + kLineHeight - 8, is_dot ? 0 : 54);
    write(legend_text(series, frame), "start", kLeft, kLineLength - 6);
  }
  const int width = Picture::kWidth + 2 * kMargin;
  const int height = y + 2 * kMargin;
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-{0} 0 {1} {2}\" width=\"{3}\" "
      "height=\"{4}\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\">\n"
      "<title>{5}</title>\n<style>\n{6}</style>\n"
      "<rect x=\"-{0}\" width=\"{1}\" height=\"{2}\" fill=\"#fff\"/>\n{7}\n</svg>\n",
      kMargin, width, height, width * 3 / 4, height * 3 / 4, markup_text(plot.title),
      with_plain_colours(std::string(plot_styles()) +
                         ".title { fill: var(--ink); font-weight: bold }\n"),
      svg);
}

std::string figure(const Picture& picture) {
  std::string svg = "<path class=shadow d=\"";
  for (const Picture::Facet& facet : picture.shadow) svg += outline(facet);
  svg += "\"/><g class=solid>";
  for (const Picture::Facet& facet : picture.facets)
    svg += fmt::format("<path class=s{} d=\"{}\"/>", std::clamp(facet[6], 0, Picture::kShades - 1),
                       outline(facet));
  constexpr int kBar = Picture::kHeight - 12;
  svg += fmt::format(
      "</g><path class=axis d=\"M20 {}v8h{}v-8\"/><text class=start x={} y={}>{}</text>", kBar - 8,
      picture.scale_length, 32 + picture.scale_length, kBar, markup_text(picture.scale_label));
  return framed(picture.title, svg,
                fmt::format("<span class=shadow>{}</span>", markup_text(picture.shadow_label)));
}

}  // namespace reports::page
