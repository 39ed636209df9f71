#include "commands/simulate/snapshot_file.hpp"

#include "numbers/limits.hpp"
#include "scene/source.hpp"

namespace validation {
namespace {

std::span<const std::uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace

bool holds_snapshot(const InputStream& input) {
  return hooke::starts_like_snapshot(as_bytes(input.ahead()));
}

// Of any other file, the start is enough for the library to refuse it.
SnapshotFile::SnapshotFile(InputStream input)
    : file_(input.file()),
      bytes_(holds_snapshot(input) ? input.rest(limits::kSnapshotBytes) : input.next()) {
  try {
    info_ = hooke::inspect_snapshot(bytes());
  } catch (const hooke::SnapshotError& error) {
    throw error_at(file_, 0, error.what());
  }
}

std::span<const std::uint8_t> SnapshotFile::bytes() const { return as_bytes(bytes_); }

}  // namespace validation
