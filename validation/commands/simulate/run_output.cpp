#include "commands/simulate/run_output.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "formats/input_stream.hpp"

namespace validation {
namespace {

namespace fs = std::filesystem;

void read_start(const fs::path& file, std::uint64_t size, const auto& take) {
  for (InputStream input(file.string()); size > 0 && !input.ahead().empty();) {
    const std::string block = input.next();
    const std::size_t taken = std::min<std::uint64_t>(size, block.size());
    take(std::string_view(block).substr(0, taken));
    size -= taken;
  }
}

/// The hash of those bytes, if the file starts with them.
std::optional<Hash> start_of(const fs::path& file, const Written& wanted) {
  std::error_code absent;
  if (wanted.size == 0 || fs::file_size(file, absent) < wanted.size || absent) return std::nullopt;
  Hash hash;
  read_start(file, wanted.size, [&](std::string_view block) { hash.add(block); });
  return hash.text() == wanted.hash ? std::optional(hash) : std::nullopt;
}

}  // namespace

RunOutput::RunOutput(Options options) : options_(std::move(options)) {
  if (!options_.path) return;
  const fs::path& path = *options_.path;
  std::error_code error;
  const bool is_device = fs::exists(path, error) && !fs::is_regular_file(path, error);
  if (is_device || (!options_.lasts && options_.earlier.size == 0)) {
    whole_.emplace(path);
  } else {
    open_file(path);
  }
}

void RunOutput::open_file(const fs::path& path) {
  std::error_code error;
  target_ = fs::is_symlink(path, error) && fs::exists(path, error) ? fs::canonical(path) : path;
  const fs::path part = target_.string() + ".part";
  const Written& earlier = options_.earlier;
  const std::optional<Hash> in_part = start_of(part, earlier);
  continues_ = in_part || start_of(target_, earlier);
  if (in_part || options_.lasts) part_ = part;

  if (options_.lasts) {
    growing_.reset(std::fopen(part.c_str(), "abe"));
    if (!growing_) fail();
    const int descriptor = fileno(growing_.get());
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw reports::OutputError(part.string() + ": another hooke simulate is writing to it now");
    size_ = in_part ? earlier.size : 0;
    hash_ = in_part.value_or(Hash());
    if (ftruncate(descriptor, static_cast<off_t>(size_)) != 0) fail();
    if (in_part) return;
  } else {
    whole_.emplace(path);
  }
  if (continues_)
    read_start(in_part ? part : target_, earlier.size, [&](std::string_view text) { write(text); });
}

void RunOutput::fail() const {
  throw reports::OutputError(fmt::format("{}: cannot be written: {}", part_.string(),
                                         std::generic_category().message(errno)));
}

void RunOutput::write(std::string_view text) {
  if (options_.counts) {
    size_ += text.size();
    hash_.add(text);
  }
  if (whole_) return whole_->write(text);
  if (!growing_) return options_.print(text);
  if (std::fwrite(text.data(), 1, text.size(), growing_.get()) != text.size()) fail();
}

Written RunOutput::sync() {
  if (growing_ &&
      (std::fflush(growing_.get()) != 0 || (fsync(fileno(growing_.get())) != 0 && errno != EINVAL)))
    fail();
  return {size_, hash_.text()};
}

void RunOutput::close() {
  if (whole_) whole_->close();
  sync();
}

void RunOutput::finish() {
  close();
  if (growing_ && std::rename(part_.c_str(), target_.c_str()) != 0) fail();
  if (!whole_) return;
  whole_->finish();
  std::error_code ignored;
  if (!part_.empty()) fs::remove(part_, ignored);
}

}  // namespace validation
