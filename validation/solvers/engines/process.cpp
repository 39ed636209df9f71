#include "solvers/engines/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <csignal>
#include <optional>
#include <system_error>
#include <utility>

#include "solvers/solver.hpp"

namespace validation {
namespace {

constexpr std::size_t kErrorTail = 400;  // bytes of standard error that a message quotes

[[noreturn]] void fail_to_start(int error) {
  throw ProgramFailure("could not be started: " + std::generic_category().message(error));
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {
    if (number < 0) fail_to_start(errno);
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() { close(); }

  [[nodiscard]] int number() const { return number_; }
  void close() {
    if (number_ >= 0) ::close(std::exchange(number_, -1));
  }

 private:
  int number_;
};

struct Pipe {
  Descriptor read;
  Descriptor write;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// Unlike a pipe, a file cannot block or break when the program reads none of it.
Descriptor file_holding(const std::string& text) {
  Descriptor file(memfd_create("scene", MFD_CLOEXEC));
  for (std::size_t done = 0; done < text.size();) {
    const ssize_t count =
        pwrite(file.number(), text.data() + done, text.size() - done, static_cast<off_t>(done));
    if (count < 0) fail_to_start(errno);
    done += static_cast<std::size_t>(count);
  }
  return file;
}

/// `streams` become standard input, output and error, as far as they go. Group 0 is a new one.
pid_t start_shell(std::string command, std::initializer_list<int> streams, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int target = 0;
  for (const int stream : streams) posix_spawn_file_actions_adddup2(&actions, stream, target++);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);

  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> words{shell.data(), flag.data(), command.data(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawn(&child, shell.c_str(), &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_to_start(error);
  return child;
}

/// A process group that ends with this object. A terminal's interrupt does not reach another
/// group, so its leader waits on a pipe from this process, and ends the group if that closes.
class ProcessGroup {
 public:
  ProcessGroup() = default;
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    kill(-leader_, SIGKILL);
    if (program_ != 0 && !status_) kill(program_, SIGKILL);  // it may have left the group
    for (const pid_t child : {leader_, status_ ? 0 : program_}) {
      while (child != 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
      }
    }
  }

  void start(const std::string& command, std::initializer_list<int> streams) {
    program_ = start_shell(command, streams, leader_);
  }

  /// The program's wait status, once it has ended.
  std::optional<int> status() {
    int status = 0;
    if (!status_ && waitpid(program_, &status, WNOHANG) == program_) status_ = status;
    return status_;
  }

 private:
  Pipe lifeline_ = make_pipe();
  pid_t leader_ = start_shell("read -r line; kill -s KILL 0", {lifeline_.read.number()}, 0);
  pid_t program_ = 0;
  std::optional<int> status_;
};

/// What a program writes to its two streams.
class Capture {
 public:
  Capture(const Descriptor& output, const Descriptor& errors)
      : streams_{{{output.number(), POLLIN, 0}, {errors.number(), POLLIN, 0}}} {}

  /// Waits a moment for more, and says whether any came.
  bool read_some() {
    if (poll(streams_.data(), streams_.size(), /*milliseconds=*/2) <= 0) return false;
    append(streams_[0], output_);
    append(streams_[1], errors_);
    errors_.erase(0, errors_.size() - std::min(errors_.size(), kErrorTail));
    return true;
  }

  [[nodiscard]] std::string& output() { return output_; }

  [[nodiscard]] ProgramFailure failure(const std::string& cause) const {
    std::string said;
    for (const char c : errors_) {
      const bool is_blank = c == ' ' || std::iscntrl(static_cast<unsigned char>(c)) != 0;
      if (!is_blank || (!said.empty() && said.back() != ' ')) said += is_blank ? ' ' : c;
    }
    if (said.ends_with(' ')) said.pop_back();
    return ProgramFailure{said.empty() ? cause : cause + "; it said: " + printable(said)};
  }

 private:
  static void append(pollfd& stream, std::string& text) {
    if (stream.revents == 0) return;
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(stream.fd, buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
    if (count == 0) stream.fd = -1;
  }

  std::array<pollfd, 2> streams_;
  std::string output_;
  std::string errors_;
};

}  // namespace

std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return shown;
}

std::string run_process(const std::string& command, const std::string& input,
                        const ProcessLimits& limits) {
  const Descriptor input_file = file_holding(input);
  Pipe output = make_pipe();
  Pipe errors = make_pipe();
  ProcessGroup group;
  group.start(command, {input_file.number(), output.write.number(), errors.write.number()});
  output.write.close();
  errors.write.close();

  Capture capture(output.read, errors.read);
  const auto start = std::chrono::steady_clock::now();
  std::optional<int> status;
  // Once the program has ended, all that it wrote is in the pipes.
  for (status = group.status(); capture.read_some() || !status; status = group.status()) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (elapsed.count() > limits.seconds)
      throw capture.failure(fmt::format("passed its --time-limit of {} s", limits.seconds));
    if (capture.output().size() > limits.output_bytes)
      throw capture.failure(fmt::format("wrote more than {} bytes", limits.output_bytes));
  }
  if (WIFSIGNALED(*status))
    throw capture.failure(fmt::format("was ended by signal {}", WTERMSIG(*status)));
  if (WEXITSTATUS(*status) != 0)
    throw capture.failure(fmt::format("exited with status {}", WEXITSTATUS(*status)));
  return std::move(capture.output());
}

}  // namespace validation
