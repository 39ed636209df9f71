#pragma once

// Exceptions on one side, and statuses on the other.

#include <cstddef>
#include <stdexcept>
#include <string>

#include "hooke/hooke.h"

namespace hooke::c {

/// A failure for which the C++ interface has no exception.
class Failure : public std::runtime_error {
 public:
  Failure(hooke_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] hooke_status status() const { return status_; }

 private:
  hooke_status status_;
};

/// The status of the exception being handled. Keeps its message, without allocating.
hooke_status status_of_exception() noexcept;

/// The body of every C function that can fail.
template <class Work>
hooke_status guarded(const Work& work) noexcept {
  try {
    work();
    return HOOKE_OK;
  } catch (...) {
    return status_of_exception();
  }
}

void require_pointer(const void* pointer, const char* name);
/// For an array, which may be null if it is empty.
void require_items(const void* items, std::size_t count, const char* name);
void require_index(std::size_t index, std::size_t count, const char* kind);
void require_room(std::size_t needed, std::size_t capacity);
void require_callback_success(int result, const char* callback);

template <class T>
T& target(T* pointer, const char* name) {
  require_pointer(pointer, name);
  return *pointer;
}

}  // namespace hooke::c
