#include "commands/sweep/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "wording.hpp"

namespace validation {
namespace {

namespace fs = std::filesystem;

void require_one_sweep(const std::vector<Journal>& journals) {
  const Journal& first = journals.front();
  for (const Journal& journal : journals) {
    std::string other = difference(journal.sweep, first.sweep);
    if (other.empty() && journal.shard.count != first.shard.count) {
      other = fmt::format("{} in place of {}", reports::counted(journal.shard.count, "shard"),
                          first.shard.count);
    }
    if (other.empty()) continue;
    throw error_at(
        journal.file.string(), 0,
        fmt::format("it is foreign to {}: it was made for {}", first.file.string(), other));
  }
}

void require_each_once(const std::vector<Journal>& journals) {
  const std::size_t count = journals.front().shard.count;
  std::vector<const Journal*> by_shard(count);
  for (const Journal& journal : journals) {
    const Journal*& place = by_shard[journal.shard.number - 1];
    if (place != nullptr) {
      throw error_at(journal.file.string(), 0,
                     fmt::format("shard {} is a duplicate: it is in {} too", journal.shard.text(),
                                 place->file.string()));
    }
    place = &journal;
  }
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < count; ++i) {
    if (by_shard[i] == nullptr) missing.push_back(i + 1);
  }
  if (missing.empty()) return;
  throw InputError(fmt::format("{} of the {} shards {} missing: {}", missing.size(), count,
                               missing.size() == 1 ? "is" : "are", fmt::join(missing, ",")));
}

void require_finished(const std::vector<Journal>& journals) {
  std::string lines;
  for (const Journal& journal : journals) {
    const std::size_t wanted = journal.shard.points(journal.sweep.grid.size()).size();
    if (journal.points.size() == wanted) continue;
    lines +=
        fmt::format("{}: shard {} is unfinished, with {} of its {}{}\n", journal.file.string(),
                    journal.shard.text(), journal.points.size(), reports::counted(wanted, "point"),
                    journal.damaged_lines == 0 ? "" : " undamaged");
  }
  if (!lines.empty()) throw InputError(lines + "Run the same `hooke sweep` again to finish it");
}

}  // namespace

std::vector<Journal> read_journals(const std::vector<std::string>& paths) {
  std::vector<Journal> journals;
  for (const std::string& path : paths) {
    std::error_code ignored;
    const std::vector<fs::path> files =
        fs::is_directory(path, ignored) ? journals_in(path) : std::vector<fs::path>{path};
    if (files.empty()) throw error_at(path, 0, "this folder holds no journal of a sweep");
    for (const fs::path& file : files) {
      std::optional<Journal> journal = read_journal(file, JournalPart::all);
      if (!journal) throw error_at(file.string(), 0, "it is unfinished: it has not one whole line");
      journals.push_back(std::move(*journal));
    }
  }
  return journals;
}

FinishedSweep merge(std::vector<Journal> journals) {
  if (journals.empty()) throw InputError("there is no shard to merge");
  std::stable_sort(journals.begin(), journals.end(), [](const Journal& a, const Journal& b) {
    return a.shard.number < b.shard.number;
  });
  require_one_sweep(journals);
  require_each_once(journals);
  require_finished(journals);

  FinishedSweep finished{journals.front().sweep};
  finished.points.resize(finished.sweep.grid.size());
  for (Journal& journal : journals) {
    for (auto& [point, figures] : journal.points) finished.points[point] = std::move(figures);
  }
  return finished;
}

}  // namespace validation
