#include "temporary.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <set>

namespace reports {
namespace {

namespace fs = std::filesystem;

struct Record {
  std::recursive_mutex mutex;
  std::set<const fs::path*> paths;
  // A process's number is not enough: machines and containers may share a folder.
  std::uint64_t next_name = std::uint64_t{std::random_device()()} << 32;
};

// Never destroyed, since a signal may come while the program exits.
Record& record() {
  static Record& one = *new Record;
  return one;
}

// A file takes no memory to remove, and there may be none left.
void take_away(const fs::path& path) noexcept {
  if (std::remove(path.c_str()) == 0 || errno == ENOENT) return;
  try {
    fs::remove_all(path);
  } catch (const std::exception&) {
    // It is hidden, and nothing reads it.
  }
}

}  // namespace

Temporary::Temporary(const fs::path& folder) {
  const auto held = hold_temporaries();
  path_ = folder / fmt::format(".hooke-{}-{:x}.part", getpid(), record().next_name++);
  record().paths.insert(&path_);
}

Temporary::~Temporary() {
  const auto held = hold_temporaries();
  if (record().paths.erase(&path_) > 0) take_away(path_);
}

void Temporary::keep() {
  const auto held = hold_temporaries();
  record().paths.erase(&path_);
}

std::unique_lock<std::recursive_mutex> hold_temporaries() {
  return std::unique_lock(record().mutex);
}

void discard_temporaries() noexcept {
  record().mutex.lock();
  for (const fs::path* path : record().paths) take_away(*path);
}

}  // namespace reports
