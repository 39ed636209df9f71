#pragma once

// Between memory, where each constraint or body has its numbers side by side, and lanes.

#include "arithmetic/lanes/real.hpp"
#include "arithmetic/lanes/stored.hpp"
#include "hooke/vec3.hpp"

namespace hooke::detail {

/// Where each lane's T is.
template <class L, class T>
struct Each {
  std::array<T*, L::kWidth> at;

  /// Consecutive ones.
  static Each from(T* first) {
    return {tabulate<L::kWidth>([first](std::size_t lane) { return first + lane; })};
  }

  /// `find(T&)` gives a reference to a part of it, or to something that it names.
  template <class Find>
  [[nodiscard]] auto map(const Find& find) const {
    using Found = std::remove_reference_t<decltype(find(*at[0]))>;
    return Each<L, Found>{tabulate<L::kWidth>([&](std::size_t lane) { return &find(*at[lane]); })};
  }

  template <class Part, class Whole>
  auto operator[](Part Whole::*member) const {
    return map([member](T & whole) -> auto& { return whole.*member; });
  }

  auto operator[](std::size_t index) const {
    return map([index](T & whole) -> auto& { return whole[index]; });
  }
};

template <class L, class T>
requires std::same_as<const T, const Fix128> DoubleWord<L> load(const Each<L, T>& from) {
  return L::load(from.at);
}

template <class L>
void store(const Each<L, Fix128>& to, DoubleWord<L> x) {
  L::store(to.at, x);
}

template <class L, class T>
requires std::same_as<const T, const Vec3> WideVec<L> load(const Each<L, T>& from) {
  return tabulate<3>([&](std::size_t i) { return load(from[i]); });
}

/// Loads state that checked arithmetic may then be done on.
template <class L, class T>
WideVec<L> load(const Each<L, T>& from, Guard<L>& guard) {
  const WideVec<L> v = load(from);
  guard.admit(v);
  return v;
}

template <class L>
void store(const Each<L, Vec3>& to, const WideVec<L>& v) {
  for_each_index<3>([&](std::size_t i) { store(to[i], v[i]); });
}

/// From a std::array of an even number of i64.
template <class L, class T>
auto load_words(const Each<L, T>& from) {
  Words<L, std::tuple_size_v<T>> words;
  for_each_index<std::tuple_size_v<T> / 2>([&](std::size_t pair) {
    const DoubleWord<L> both = L::load(from[2 * pair].at);
    words[2 * pair] = both.low;
    words[2 * pair + 1] = both.high;
  });
  return words;
}

template <class L, std::size_t N>
void store_words(const Each<L, std::array<i64, N>>& to, const Words<L, N>& words) {
  for_each_index<N / 2>([&](std::size_t pair) {
    L::store(to[2 * pair].at, DoubleWord<L>{words[2 * pair], words[2 * pair + 1]});
  });
}

template <class L, class T>
requires std::same_as<const T, const Coefficient> Real<L> load(const Each<L, T>& from) {
  const Words<L, 2> words = load_words(from[&Coefficient::words]);
  return {words[0] & INT64_MAX, sign_of(words[0]), words[1]};
}

template <class L>
void store(const Each<L, Coefficient>& to, const Real<L>& x) {
  store_words(to[&Coefficient::words], Words<L, 2>{x.size | x.sign << 63, x.exponent});
}

/// The same in every lane.
template <class L>
Real<L> spread(Scaled x) {
  const i64 sign = x.mantissa() >> 63;
  return {(x.mantissa() ^ sign) - sign, sign, x.exponent()};
}

template <class L>
WideVec<L> spread(const Vec3& v) {
  return tabulate<3>([&](std::size_t i) { return DoubleWord<L>{v[i].fraction(), v[i].whole()}; });
}

}  // namespace hooke::detail
