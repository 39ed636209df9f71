#include "commands/compare/board/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/hash.hpp"
#include "checks/findings.hpp"
#include "commands/compare/board/sentences.hpp"
#include "escape.hpp"
#include "formats/text_file.hpp"
#include "formats/toml/write_scene.hpp"
#include "terminal.hpp"

namespace validation::board {
namespace {

using reports::csv_cell;
using reports::markdown_text;

reports::Table grid_of(const Scoreboard& board, Terms terms) {
  reports::Table table{
      .title = fmt::format("{}: error in metres; ! is better than Hooke", terms_text(terms)),
      .heads = {"scene"}};
  for (const Entrant& entrant : board.entrants)
    table.heads.push_back(terms == Terms::defaults ? entrant.title : marked_title(entrant));
  for (std::size_t r = 0; r < board.rows.size(); ++r) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, board.rows[r].scene.name);
    for (std::size_t e = 0; e < board.entrants.size(); ++e)
      cells.push_back(entry_of(board, r, e, terms).text +
                      (beats_hooke(board, r, e, terms) ? " !" : ""));
  }
  return table;
}

// Hooke's figure and the best engine's, with the winner's in bold.
std::string duel_cells(const Scoreboard& board, std::size_t row, Terms terms) {
  const Duel duel = duel_of(board, row, terms);
  const auto cell = [&](const std::optional<Mark>& mark, Duel::Winner side) -> std::string {
    if (!mark) return "none";
    const Entrant& entrant = board.entrants[mark->entrant];
    std::string name = title_of(board, *mark);
    if (terms == Terms::equal_cost && !entrant.cost_note.empty()) name += "*";
    if (entrant.is_ours) name = replaced(name, "Hooke ", "");
    return fmt::format("{0}{1}{0} {2}", duel.winner == side ? "**" : "",
                       error_text(mark->trial->error, board.rows[row]), markdown_text(name));
  };
  return fmt::format("{} | {}", cell(duel.ours, Duel::Winner::hooke),
                     cell(duel.theirs, Duel::Winner::engine));
}

std::string entry_csv(const Entry& entry, const Entrant& entrant) {
  if (entry.trial == nullptr) return fmt::format("{},,,,,{}", entry.text, csv_cell(entry.reason));
  return fmt::format("measured,{:.6g},{},{},{:.6g},", entry.trial->error,
                     csv_cell(entrant.setups[entry.trial->setup].name), entry.trial->substeps,
                     entry.trial->seconds);
}

void add_check(const Scoreboard& board, std::size_t row, std::size_t e, Findings& findings) {
  const Entrant& entrant = board.entrants[e];
  const Claim claim{SolverChoice{.name = entrant.name}.id() + "-error",
                    entrant.title + " follows the exact motion, at its defaults."};
  const Entry entry = entry_of(board, row, e, Terms::defaults);
  if (entry.trial != nullptr) {
    findings.info(claim, entry.trial->error,
                  {.unit = "m",
                   .basis = fmt::format("against the exact solution, which is good to {:.1e} m",
                                        board.rows[row].uncertainty),
                   .kind = Kind::discretisation});
  } else {
    findings.unsupported(claim, fmt::format("{}: {}", entry.text, entry.reason));
  }
  if (!entrant.is_ours) return;
  const std::deque<Trial>& trials = board.cells[row][e].trials;
  const auto broken = std::ranges::find(trials, Trial::Outcome::crashed, &Trial::outcome);
  if (broken == trials.end()) return;
  findings
      .holds(
          {SolverChoice{.name = entrant.name}.id() + "-runs", entrant.title + " runs the scene."},
          false, "Hooke must not crash")
      .detail = broken->reason;
}

}  // namespace

std::string to_terminal(const Scoreboard& board) {
  std::string text;
  for (const Terms terms : kBothTerms) text += reports::to_terminal(grid_of(board, terms)) + "\n";
  reports::Table upsets = upset_table(board);
  upsets.title = "At any cost: the most accurate run that beats Hooke";
  if (!upsets.rows.empty()) text += reports::to_terminal(upsets) + "\n";

  std::vector<std::string> lines{terms_sentences(board), versions_sentence(board),
                                 cost_notes(board)};
  for (const Terms terms : kBothTerms) lines.push_back(tally_sentence(board, terms));
  for (std::size_t r = 0; r < board.rows.size(); ++r) {
    if (board.rows[r].goal) lines.push_back(goal_sentence(board, r));
  }
  for (const std::string& line : lines) {
    if (!line.empty()) text += reports::one_line(line) + "\n";
  }
  return text;
}

std::string to_markdown(const Scoreboard& board, const reports::Provenance& made) {
  std::string text = fmt::format(
      "{} Bold marks the winner.\n\n"
      "| phenomenon | scene | defaults: Hooke | best engine | equal cost: Hooke | best engine |\n"
      "|---|---|---|---|---|---|\n",
      markdown_text(terms_sentences(board)));
  for (std::size_t r = 0; r < board.rows.size(); ++r) {
    const Row& row = board.rows[r];
    const bool is_first = r == 0 || board.rows[r - 1].phenomenon != row.phenomenon;
    text += fmt::format("| {} | {} | {} | {} |\n", is_first ? row.phenomenon : "",
                        markdown_text(row.scene.name), duel_cells(board, r, Terms::defaults),
                        duel_cells(board, r, Terms::equal_cost));
  }
  text += fmt::format("\n{}\n{}\n\n",
                      markdown_text(fmt::format("Hooke {}, on {}. {}", made.version, made.processor,
                                                versions_sentence(board))),
                      markdown_text(cost_notes(board)));
  std::vector<std::string> points = gaps_in(board);
  for (const Terms terms : kBothTerms) points.push_back(tally_sentence(board, terms));
  for (std::size_t r = 0; r < board.rows.size(); ++r) {
    if (board.rows[r].goal) points.push_back(goal_sentence(board, r));
  }
  for (const std::string& point : points) text += fmt::format("- {}\n", markdown_text(point));
  return text;
}

std::string cells_csv(const Scoreboard& board) {
  std::string text = "phenomenon,scene,solver,version";
  for (const char* terms : {"defaults", "equal_cost"})
    text += fmt::format(",{0}_outcome,{0}_error_m,{0}_setup,{0}_substeps,{0}_seconds,{0}_reason",
                        terms);
  text += ",budget_seconds,error_uncertainty_m,cost_note\n";
  for (std::size_t r = 0; r < board.rows.size(); ++r) {
    const Row& row = board.rows[r];
    for (std::size_t e = 0; e < board.entrants.size(); ++e) {
      const Entrant& entrant = board.entrants[e];
      text += fmt::format(
          "{},{},{},{},{},{},{:.6g},{},{}\n", row.phenomenon, csv_cell(row.scene.name),
          csv_cell(entrant.name), csv_cell(entrant.version),
          entry_csv(entry_of(board, r, e, Terms::defaults), entrant),
          entry_csv(entry_of(board, r, e, Terms::equal_cost), entrant), row.budget,
          row.exact ? fmt::format("{:.6g}", row.uncertainty) : "", csv_cell(entrant.cost_note));
    }
  }
  return text;
}

std::string runs_csv(const Scoreboard& board) {
  std::string text = "scene,solver,setup,substeps,outcome,error_m,seconds,reason,settings\n";
  for (std::size_t r = 0; r < board.rows.size(); ++r) {
    for (std::size_t e = 0; e < board.entrants.size(); ++e) {
      const Entrant& entrant = board.entrants[e];
      for (const Trial& trial : board.cells[r][e].trials) {
        text += fmt::format(
            "{},{},{},{},{},{},{},{}\n", csv_cell(board.rows[r].scene.name), csv_cell(entrant.name),
            csv_cell(entrant.setups[trial.setup].name), trial.substeps, outcome_word(trial.outcome),
            trial.ran() ? fmt::format("{:.6g},{:.6g}", trial.error, trial.seconds) : ",",
            csv_cell(trial.reason), csv_cell(trial.settings));
      }
    }
  }
  return text;
}

reports::Results to_results(const Scoreboard& board) {
  reports::Results all;
  for (std::size_t r = 0; r < board.rows.size(); ++r) {
    const Row& row = board.rows[r];
    Findings findings("scoreboard/" + row.scene.name, row.description);
    findings.description().scene_hash = Hash().add(to_toml(row.scene)).text();
    for (std::size_t e = 0; e < board.entrants.size(); ++e) add_check(board, r, e, findings);
    for (const std::string& warning : row.scene.warnings) findings.warn(warning);
    if (row.goal) findings.note(goal_sentence(board, r));
    if (r == 0) {
      for (const std::string& gap : gaps_in(board)) findings.caveat(gap);
    }
    findings.move_into(all);
  }
  return all;
}

}  // namespace validation::board
