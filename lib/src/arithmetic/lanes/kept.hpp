#pragma once

#include "arithmetic/lanes/memory.hpp"

namespace hooke::detail {

/// State that one stage reads and a later one changes. Vectors keep it, as gathering it again is
/// slow. One lane reads it again instead.
template <class L>
class Kept {
 public:
  WideVec<L> keep(const WideVec<L>& v) {
    if constexpr (kKeeps) {
      // Register by register, as GCC copies a whole structure by way of the stack.
      for_each_index<3>([&](std::size_t i) {
        v_[i].low.raw = v[i].low.raw;
        v_[i].high.raw = v[i].high.raw;
      });
    }
    return v;
  }

  /// `from` is where it came from.
  [[nodiscard]] WideVec<L> recall(const Each<L, Vec3>& from) const {
    if constexpr (kKeeps) return v_;
    return load(from);
  }

  /// Adds ±size(i), a Word or a DoubleWord, to each component. It must have been admitted.
  void add_signed(const Each<L, Vec3>& to, const auto& size, const Words<L, 3>& signs) const {
    if constexpr (kKeeps) {
      store(to, tabulate<3>([&](std::size_t i) { return plus_signed(v_[i], size(i), signs[i]); }));
    } else {
      for_each_index<3>([&](std::size_t i) {
        if constexpr (requires { L::add_signed(to[i].at, size(i), signs[i]); }) {
          L::add_signed(to[i].at, size(i), signs[i]);
        } else {
          store(to[i], plus_signed(load(to[i]), size(i), signs[i]));
        }
      });
    }
  }

 private:
  static constexpr bool kKeeps = L::kWidth > 1;
  std::array<DoubleWord<L>, kKeeps ? 3 : 0> v_;
};

/// Of a body or a particle.
template <class L>
struct KeptMotion {
  Kept<L> position;
  Kept<L> velocity;
};

}  // namespace hooke::detail
