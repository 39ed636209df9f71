#pragma once

#include <unistd.h>

#include <cstdio>
#include <functional>
#include <string>

namespace validation {

/// One line on standard error that rewrites itself, if that is a terminal. As a Progress, pass
/// std::cref of it.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  void erase() const {
    if (on_terminal_) std::fputs(kErase, stderr);
  }

  void operator()(std::size_t done, std::size_t total, const std::string& what) const {
    if (on_terminal_) std::fprintf(stderr, "%s[%zu/%zu] %.60s", kErase, done, total, what.c_str());
  }

  /// For work whose end is not known.
  void operator()(const std::string& what) const {
    if (on_terminal_) std::fprintf(stderr, "%s%.70s", kErase, what.c_str());
  }

 private:
  static constexpr const char* kErase = "\r\x1b[K";
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace validation
