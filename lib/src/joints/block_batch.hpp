#pragma once

#include <cstring>
#include <vector>

#include "arithmetic/lanes/digits.hpp"
#include "execution/pipeline.hpp"
#include "joints/blocks.hpp"

namespace hooke::detail {

/// Of a direction's digits.
inline constexpr int kUnitExponent = -61;

/// Reads and writes the words of as many blocks as L has lanes.
template <class L>
struct BlockWords {
  u64* first;

  Word<L> operator[](std::size_t at) const {
    typename L::Raw raw;
    std::memcpy(&raw, first + at * RowBlock::kSideBySide, sizeof raw);
    return Word<L>::of(raw);
  }
  void put(std::size_t at, Word<L> word) const {
    std::memcpy(first + at * RowBlock::kSideBySide, &word.raw, sizeof word.raw);
  }

  [[nodiscard]] Digits<L> digits(std::size_t at) const { return Digits<L>::unpacked((*this)[at]); }
  [[nodiscard]] Term<L> term(std::size_t at) const { return {(*this)[at], (*this)[at + 1]}; }
  [[nodiscard]] DoubleWord<L> wide(std::size_t at) const { return {(*this)[at], (*this)[at + 1]}; }
  [[nodiscard]] Words<L, 3> three(std::size_t at) const {
    return tabulate<3>([&](std::size_t i) { return (*this)[at + i]; });
  }

  void put(std::size_t at, const Term<L>& x) const {
    put(at, x.value);
    put(at + 1, x.exponent);
  }
  void put(std::size_t at, const Digits3<L>& v, Word<L> exponent) const {
    for_each_index<3>([&](std::size_t i) { put(at + i, v[i].packed()); });
    put(at + 3, exponent);
  }
};

template <class L, class Job>
struct BlockBatch : Batch<L, Job> {
  static bool is_large(const Job& job) { return job.shape.row_count > 2; }

  [[nodiscard]] BlockWords<L> words(const Job& job) const {
    return {job.words + this->first->first_word};
  }
  /// Asks memory for the lines from `first` to `end`, if the block is the first of its eight.
  static void fetch_words(const RowBlock& block, const Job& job, std::size_t first,
                          std::size_t end) {
    constexpr std::size_t kLanes = RowBlock::kSideBySide;
    const u64* const words = job.words + block.first_word;
    if (block.first_word % kLanes != 0) return;
    for (std::size_t at = first; at < end; ++at) __builtin_prefetch(words + at * kLanes);
  }
  [[nodiscard]] Each<L, LinkedBody> ends(const Job& job, std::size_t end) const {
    return this->items().map([&](const RowBlock& b) -> auto& { return job.linked[b.ends[end]]; });
  }
};

/// Room for `Each` of T for each of a block's rows. Only with `Grows` may it have over kMostRows.
template <class T, bool Grows, std::size_t Each = 1>
class RowRoom {
 public:
  T* operator()(std::size_t rows) {
    if constexpr (Grows) {
      if (rows > BlockShape::kMostRows) {
        far_.resize(rows * Each);
        return far_.data();
      }
    }
    return near_.data();
  }

 private:
  struct Nothing {};
  std::array<T, BlockShape::kMostRows * Each> near_;
  std::conditional_t<Grows, std::vector<T>, Nothing> far_;
};

}  // namespace hooke::detail
