#include "cli/signals.hpp"

#include <fcntl.h>
#include <gmp.h>
#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "commands/common/commands.hpp"
#include "temporary.hpp"

namespace validation {
namespace {

// A full pipe must not keep the program from ending.
void say(std::string_view text) {
  pollfd errors{STDERR_FILENO, POLLOUT, 0};
  if (poll(&errors, 1, /*milliseconds=*/200) != 1) return;
  if (write(STDERR_FILENO, text.data(), text.size()) < 0) return;
}

// Otherwise the next file to be opened would take the stream's number, and what is printed with it.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  }
}

// A handler, unlike a blocked or an ignored signal, is not handed on to the programs that we start.
// One that came ignored, as under nohup, stays so.
void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

sem_t interrupted;
std::atomic<int> interruption;

void on_interruption(int signal) {
  const int error = errno;
  interruption = signal;
  sem_post(&interrupted);
  errno = error;
}

// Little may be done inside a handler, so a thread does it. The signal itself then ends the
// program, which is how a shell knows to stop the script round it too.
void await_interruption() {
  while (sem_wait(&interrupted) != 0) continue;
  const int signal = interruption;
  reports::discard_temporaries();
  if (isatty(STDERR_FILENO) != 0) say("\n");
  say(signal == SIGINT    ? "hooke: interrupted by SIGINT; unfinished files are discarded\n"
      : signal == SIGTERM ? "hooke: interrupted by SIGTERM; unfinished files are discarded\n"
                          : "hooke: interrupted by SIGHUP; unfinished files are discarded\n");
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);  // the first process of a container is deaf to its own signals
}

// GMP allows no way back from a failed allocation, and would abort.
void* or_out_of_memory(void* memory) {
  if (memory != nullptr) return memory;
  reports::discard_temporaries();
  say(kOutOfMemory);
  _exit(kSolverStopped);
}

}  // namespace

void handle_signals() {
  fill_closed_streams();
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle(signal, [](int) {});
  mp_set_memory_functions([](std::size_t size) { return or_out_of_memory(std::malloc(size)); },
                          [](void* old, std::size_t, std::size_t size) {
                            return or_out_of_memory(std::realloc(old, size));
                          },
                          nullptr);

  sem_init(&interrupted, 0, 0);
  try {
    std::thread(await_interruption).detach();
  } catch (const std::system_error&) {
    return;  // with no thread to spare, an interruption ends the program in the usual way
  }
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) handle(signal, on_interruption);
}

}  // namespace validation
