#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "solvers/frame.hpp"

namespace validation {

/// FNV-1a in 64 bits. It tells runs apart; it is no defence against forgery.
class Hash {
 public:
  Hash& add(std::string_view text);
  Hash& add_number(const Precise& x);
  Hash& add_vector(const PreciseVector& v);
  /// Every bit of the bodies' and particles' state, and which springs are broken.
  Hash& add(const Frame& frame);

  /// 16 hexadecimal digits.
  [[nodiscard]] std::string text() const;

 private:
  std::uint64_t value_ = 0xCBF29CE484222325;
};

}  // namespace validation
