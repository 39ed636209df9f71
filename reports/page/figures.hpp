#pragma once

#include <array>
#include <string>

#include "results.hpp"

namespace reports::page {

/// That a plot has, before they repeat.
inline constexpr std::size_t kColours = 8;

/// A `<figure>` of inline SVG, with its title and legend.
std::string figure(const Plot& plot);
std::string figure(const Picture& picture);

/// The left, right, top and bottom of a range of x, in the units of the plot's SVG.
std::array<long, 4> box_in(const Plot& plot, double from, double to);

/// An SVG document, with its title, its legend and its styles inside.
std::string svg_file(const Plot& plot, const std::string& subject);

/// A series' place in its plot gives its colour. So that it has the same in several plots, this
/// puts it at that place, after gaps if need be, and dashes it once the colours have run out.
void put_series(Plot& plot, std::size_t place, Series series);
/// It has neither label nor points, and is in no legend.
bool is_gap(const Series& series);

}  // namespace reports::page
