#include "output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <list>
#include <system_error>
#include <utility>

namespace reports {

namespace fs = std::filesystem;

namespace {

// As /dev/stdout is under `>>log`, where replacing the file would lose what it holds.
bool is_standard_output(const struct stat& file) {
  struct stat output {};
  return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev &&
         output.st_ino == file.st_ino;
}

}  // namespace

OutputFile::OutputFile(fs::path path, std::string name)
    : path_(std::move(path)), name_(name.empty() ? path_.string() : std::move(name)) {
  struct stat found {};
  const bool exists = stat(path_.c_str(), &found) == 0;
  if (exists && !S_ISREG(found.st_mode)) {
    file_ = std::fopen(path_.c_str(), "wbe");
  } else if (exists && is_standard_output(found)) {
    file_ = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "wb");
  } else {
    replaces_ = exists;
    std::error_code error;
    if (exists && fs::is_symlink(path_, error)) path_ = fs::canonical(path_);
    const auto held = hold_temporaries();
    file_ = std::fopen(temporary_.emplace(path_.parent_path()).path().c_str(), "wbxe");
    if (exists && file_ != nullptr) fchmod(fileno(file_), found.st_mode & 0777);
  }
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
}

void OutputFile::fail() const {
  throw OutputError(
      fmt::format("{}: cannot be written: {}", name_, std::generic_category().message(errno)));
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
}

// What takes an earlier file's place must first be on the disk, which may only then prove full.
void OutputFile::close() {
  if (file_ == nullptr) return;
  if (std::fflush(file_) != 0 || (replaces_ && fsync(fileno(file_)) != 0 && errno != EINVAL))
    fail();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
}

void OutputFile::finish() {
  close();
  if (!temporary_ || is_in_place_) return;
  const auto held = hold_temporaries();
  if (std::rename(temporary_->path().c_str(), path_.c_str()) != 0) fail();
  is_in_place_ = true;
}

// Moving a file needs the same rights as replacing it, so this is where a refusal shows.
void OutputFile::set_earlier_aside() {
  if (!replaces_) return;
  if (std::rename(path_.c_str(), earlier_.emplace(path_.parent_path()).path().c_str()) == 0) return;
  if (errno != ENOENT) fail();
}

void OutputFile::take_back() {
  if (is_in_place_) std::remove(path_.c_str());
  if (earlier_ && std::rename(earlier_->path().c_str(), path_.c_str()) != 0) earlier_->keep();
}

void write_whole(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.finish();
}

void write_together(std::span<const FileText> files) {
  std::list<OutputFile> outputs;
  for (const auto& [path, text] : files) {
    OutputFile& output = outputs.emplace_back(path);
    output.write(text);
    output.close();
  }
  const auto held = hold_temporaries();
  try {
    for (OutputFile& output : outputs) output.set_earlier_aside();
    for (OutputFile& output : outputs) output.finish();
  } catch (...) {
    for (OutputFile& output : outputs) output.take_back();
    throw;
  }
}

void prepare_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0)
    error.assign(errno, std::generic_category());
  if (error)
    throw OutputError(
        fmt::format("{}: cannot be written to: {}", folder.string(), error.message()));
}

}  // namespace reports
