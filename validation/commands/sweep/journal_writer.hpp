#pragma once

#include <cstdio>
#include <memory>

#include "commands/sweep/journal.hpp"

namespace validation {

/// Holds a shard's journal for this process alone, and adds points to it.
/// Everything throws InputError or reports::OutputError.
class JournalWriter {
 public:
  /// Begins the journal, or takes up the one that is there. It refuses a folder that holds any
  /// journal of another sweep, or of another number of shards.
  JournalWriter(const std::filesystem::path& folder, const Sweep& sweep, const Shard& shard);

  /// What it held when it was opened.
  [[nodiscard]] const Journal& found() const { return found_; }

  /// The point outlasts this process from now on. For one thread at a time.
  void add(std::size_t point, const Figures& figures);
  /// Waits for the disk, and reads the journal back.
  Journal finish();

 private:
  void lock();
  void drop_torn_line();
  void write(const std::string& text);
  [[noreturn]] void fail() const;

  Journal found_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Refuses a folder that holds a journal of another sweep. @throws InputError
void require_no_other_sweep(const std::filesystem::path& folder, const Sweep& sweep,
                            std::optional<std::size_t> shard_count = std::nullopt);

}  // namespace validation
