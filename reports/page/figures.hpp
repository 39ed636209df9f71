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

}  // namespace reports::page
