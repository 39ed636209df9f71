#pragma once

#include <string>

#include "commands/compare/board/scoreboard.hpp"
#include "figure_files.hpp"
#include "results.hpp"

namespace validation::board {

/// The whole page. `results` gives its verdict, and how it was made.
std::string to_html(const Scoreboard& board, const reports::Results& results);

/// What a scene's name, and a cell, open onto; and the ids of those.
std::string scene_panel(const Scoreboard& board, std::size_t row);
std::string cell_panel(const Scoreboard& board, std::size_t row, std::size_t entrant);
std::string panel_id(const Row& row);
std::string panel_id(const Row& row, const Entrant& entrant);

/// Those of all the panels.
std::vector<reports::NamedPlot> plots_of(const Scoreboard& board);

}  // namespace validation::board
