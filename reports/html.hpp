#pragma once

#include <string>

#include "results.hpp"

namespace reports {

inline constexpr std::size_t kMostPageBytes = 3'000'000;

/// The text of report.html: one page that needs no other file, and can be read without scripts. To
/// stay within kMostPageBytes it thins replays, leaves out figures, then cases that passed, and
/// says so.
std::string to_html(const Results& results);

}  // namespace reports
