#pragma once

// Turns the world's own refusals into those of a snapshot.

#include <string>

#include "hooke/errors.hpp"
#include "world/snapshot/codec.hpp"

namespace hooke::detail {

/// Refuses the snapshot, naming the subject, if the work finds a value that makes no sense.
void checking(const auto& subject, const auto& work) {
  try {
    work();
  } catch (const SnapshotError&) {
    throw;
  } catch (const std::logic_error& error) {
    refuse_nonsense(subject() + ": " + error.what());
  } catch (const ArithmeticError& error) {
    refuse_nonsense(subject() + ": its numbers cause " + error.what());
  }
}

void for_each_checking(const char* kind, auto& list, const auto& work) {
  std::size_t i = 0;
  checking([&] { return std::string(kind) + " " + std::to_string(i); },
           [&] {
             for (; i < list.size(); ++i) work(list[i], i);
           });
}

}  // namespace hooke::detail
