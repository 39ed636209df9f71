#pragma once

// The hooke program under hardship: short of memory, disk or rights, or while it is interrupted.

#include <sys/resource.h>
#include <sys/types.h>

#include <filesystem>
#include <string>

namespace validation {

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define HOOKE_SANITIZED
#endif
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HOOKE_SANITIZED
#endif

/// A sanitizer reserves terabytes and slows everything, so under one memory and time have no cap.
#ifdef HOOKE_SANITIZED
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

struct Hardship {
  rlim_t memory_bytes = RLIM_INFINITY;
  rlim_t cpu_seconds = RLIM_INFINITY;
  rlim_t file_bytes = RLIM_INFINITY;
  bool unprivileged = false;   ///< root, whom no folder refuses, runs it as nobody
  bool closed_output = false;  ///< standard output is a pipe that no one reads
};

struct Ending {
  int status = -1;  ///< −1 if a signal ended it
  int signal = 0;
  std::string err;
};

class Child {
 public:
  /// `arguments` are parted by spaces. Standard output is a pipe, which holds the program up when
  /// it is full.
  Child(const std::filesystem::path& folder, const std::string& arguments,
        const Hardship& hardship = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Reads at least that many lines of standard output; false if it ends first.
  [[nodiscard]] bool pass_lines(std::ptrdiff_t count) const;
  /// The most memory that the running program has held.
  [[nodiscard]] long peak_kilobytes() const;
  void send(int signal) const;
  /// Throws the rest of standard output away.
  Ending wait();

 private:
  pid_t pid_ = 0;
  int output_ = -1;
  int errors_ = -1;
};

}  // namespace validation
