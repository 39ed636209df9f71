#include "commands/sweep/journal_writer.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "formats/text_file.hpp"
#include "output_file.hpp"

namespace validation {

void require_no_other_sweep(const std::filesystem::path& folder, const Sweep& sweep,
                            std::optional<std::size_t> shard_count) {
  for (const std::filesystem::path& file : journals_in(folder)) {
    const std::optional<Journal> journal = read_journal(file, JournalPart::heading);
    if (!journal) continue;
    std::string other = difference(journal->sweep, sweep);
    if (other.empty() && shard_count && journal->shard.count != *shard_count) {
      other = fmt::format("another number of shards, {} in place of {}", journal->shard.count,
                          *shard_count);
    }
    if (other.empty()) continue;
    throw error_at(
        file.string(), 0,
        fmt::format("it was made for {}; choose another --out, or remove the folder", other));
  }
}

JournalWriter::JournalWriter(const std::filesystem::path& folder, const Sweep& sweep,
                             const Shard& shard)
    : found_{journal_file(folder, shard), sweep, shard}, file_(nullptr, std::fclose) {
  reports::prepare_folder(folder);
  require_no_other_sweep(folder, sweep, shard.count);
  file_.reset(std::fopen(found_.file.c_str(), "ae"));  // e: no program that we start inherits it
  if (!file_) fail();
  lock();
  drop_torn_line();
  std::optional<Journal> earlier = read_journal(found_.file, JournalPart::all);
  if (!earlier) {
    write(heading_line(sweep, shard));
  } else if (earlier->shard != shard || !difference(earlier->sweep, sweep).empty()) {
    throw error_at(found_.file.string(), 0, "it holds another shard than its name says");
  } else {
    found_ = std::move(*earlier);
  }
}

// Some network file systems have no locks. The checksums still guard the figures there.
void JournalWriter::lock() {
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw error_at(found_.file.string(), 0, "another hooke sweep is writing to it now");
}

void JournalWriter::drop_torn_line() {
  const std::size_t last = read_file(found_.file).rfind('\n');
  const std::size_t whole = last == std::string::npos ? 0 : last + 1;
  if (ftruncate(fileno(file_.get()), static_cast<off_t>(whole)) != 0) fail();
}

void JournalWriter::add(std::size_t point, const Figures& figures) {
  write(point_line(found_.sweep, point, figures));
}

Journal JournalWriter::finish() {
  if (fsync(fileno(file_.get())) != 0) fail();
  std::optional<Journal> journal = read_journal(found_.file, JournalPart::all);
  if (!journal) throw error_at(found_.file.string(), 0, "it was emptied while the sweep ran");
  return std::move(*journal);
}

void JournalWriter::write(const std::string& text) {
  const bool is_whole = std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size();
  if (!is_whole || std::fflush(file_.get()) != 0) fail();
}

void JournalWriter::fail() const {
  throw reports::OutputError(fmt::format("{}: cannot be written: {}", found_.file.string(),
                                         std::generic_category().message(errno)));
}

}  // namespace validation
