#include "c/errors.hpp"

#include <array>
#include <new>
#include <string_view>

#include "hooke/errors.hpp"
#include "hooke/snapshot.hpp"

namespace hooke::c {
namespace {

thread_local std::array<char, 512> last_error{};

hooke_status failed(hooke_status status, std::string_view message) {
  last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
  return status;
}

hooke_status status_of(ArithmeticError::Cause cause) {
  switch (cause) {
    case ArithmeticError::Cause::overflow:
      return HOOKE_OVERFLOW;
    case ArithmeticError::Cause::division_by_zero:
      return HOOKE_DIVISION_BY_ZERO;
    case ArithmeticError::Cause::no_convergence:
      return HOOKE_NO_CONVERGENCE;
    case ArithmeticError::Cause::negative_root:
      break;
  }
  return HOOKE_NEGATIVE_ROOT;
}

}  // namespace

hooke_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const Failure& error) {
    return failed(error.status(), error.what());
  } catch (const ArithmeticError& error) {
    return failed(status_of(error.cause()), error.what());
  } catch (const SnapshotError& error) {
    return failed(HOOKE_BAD_SNAPSHOT, error.what());
  } catch (const std::invalid_argument& error) {
    return failed(HOOKE_INVALID_ARGUMENT, error.what());
  } catch (const std::out_of_range& error) {
    return failed(HOOKE_UNKNOWN_INDEX, error.what());
  } catch (const std::bad_alloc&) {
    return failed(HOOKE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::length_error&) {
    return failed(HOOKE_OUT_OF_MEMORY, "more items than memory could hold");
  } catch (const std::exception& error) {
    return failed(HOOKE_UNEXPECTED, error.what());
  } catch (...) {
    return failed(HOOKE_UNEXPECTED, "an exception of unknown type");
  }
}

void require_pointer(const void* pointer, const char* name) {
  if (pointer == nullptr) throw std::invalid_argument(std::string(name) + " must not be null");
}

void require_items(const void* items, std::size_t count, const char* name) {
  if (count > 0) require_pointer(items, name);
}

void require_index(std::size_t index, std::size_t count, const char* kind) {
  if (index < count) return;
  throw std::out_of_range("there is no " + std::string(kind) + " " + std::to_string(index) +
                          ", of " + std::to_string(count));
}

void require_room(std::size_t needed, std::size_t capacity) {
  if (needed <= capacity) return;
  throw Failure(HOOKE_BUFFER_TOO_SMALL, "out has room for " + std::to_string(capacity) +
                                            ", and needs it for " + std::to_string(needed));
}

void require_callback_success(int result, const char* callback) {
  if (result == 0) return;
  throw Failure(HOOKE_CALLBACK_FAILED, callback + (" returned " + std::to_string(result)));
}

}  // namespace hooke::c

const char* hooke_last_error() { return hooke::c::last_error.data(); }
