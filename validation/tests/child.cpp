#include "tests/child.hpp"

#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <utility>

#include "tests/program.hpp"

namespace validation {
namespace {

constexpr uid_t kNobody = 65534;

bool impose(const Hardship& hardship) {
  const auto cap = [](auto resource, rlim_t most) {
    const rlimit limit{most, most};
    return most == RLIM_INFINITY || setrlimit(resource, &limit) == 0;
  };
  // A test runner may have started us with some of these ignored.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
  return cap(RLIMIT_FSIZE, hardship.file_bytes) &&
         (kSanitized ||
          (cap(RLIMIT_AS, hardship.memory_bytes) && cap(RLIMIT_CPU, hardship.cpu_seconds))) &&
         (!hardship.unprivileged || geteuid() != 0 ||
          (setgroups(0, nullptr) == 0 && setgid(kNobody) == 0 && setuid(kNobody) == 0));
}

std::string read_some(int stream) {
  std::string block(1 << 16, '\0');
  block.resize(
      static_cast<std::size_t>(std::max<ssize_t>(read(stream, block.data(), block.size()), 0)));
  return block;
}

}  // namespace

Child::Child(const std::filesystem::path& folder, const std::string& arguments,
             const Hardship& hardship) {
  std::vector<std::string> words = split("hooke " + arguments, ' ');
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(),
                 [](std::string& word) { return word.data(); });
  // Opened now, since nobody may have no way into the build's folder.
  const char* path = std::getenv("HOOKE_PROGRAM");
  const int program = path == nullptr ? -1 : open(path, O_RDONLY | O_CLOEXEC);
  std::array<int, 2> output{};
  std::array<int, 2> errors{};
  if (program < 0 || pipe2(output.data(), O_CLOEXEC) != 0 || pipe2(errors.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "starting hooke");
  if (hardship.closed_output) close(std::exchange(output[0], -1));

  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "starting hooke");
  if (pid_ == 0) {
    dup2(output[1], STDOUT_FILENO);
    dup2(errors[1], STDERR_FILENO);
    if (chdir(folder.c_str()) == 0 && impose(hardship)) fexecve(program, pointers.data(), environ);
    std::perror("the test could not start hooke");
    _exit(127);
  }
  for (const int theirs : {program, output[1], errors[1]}) close(theirs);
  output_ = output[0];
  errors_ = errors[0];
}

Child::~Child() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  if (output_ >= 0) close(output_);
  close(errors_);
}

bool Child::pass_lines(std::ptrdiff_t count) const {
  while (count > 0) {
    const std::string block = read_some(output_);
    if (block.empty()) return false;
    count -= std::count(block.begin(), block.end(), '\n');
  }
  return true;
}

long Child::peak_kilobytes() const {
  std::ifstream status("/proc/" + std::to_string(pid_) + "/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmHWM:")) return std::stol(line.substr(6));
  }
  throw std::runtime_error("the program has ended");
}

void Child::send(int signal) const { kill(pid_, signal); }

Ending Child::wait() {
  Ending ending;
  std::array<pollfd, 2> streams{{{output_, POLLIN, 0}, {errors_, POLLIN, 0}}};
  while (streams[0].fd >= 0 || streams[1].fd >= 0) {
    if (poll(streams.data(), streams.size(), -1) < 0) continue;
    for (pollfd& stream : streams) {
      if (stream.revents == 0) continue;
      const std::string block = read_some(stream.fd);
      if (stream.fd == errors_) ending.err += block;
      if (block.empty()) stream.fd = -1;
    }
  }
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  if (WIFEXITED(status)) ending.status = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) ending.signal = WTERMSIG(status);
  return ending;
}

}  // namespace validation
