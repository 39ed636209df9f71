#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace reference {

/// Colours constraints greedily, in order of creation, to find the order in which they are solved.
class Colouring {
 public:
  explicit Colouring(std::size_t bodies) : taken_(bodies) {}

  /// Adds a constraint, which takes the lowest colour that none of its movable bodies has yet.
  void add(const std::vector<std::size_t>& movable) {
    std::size_t colour = 0;
    const auto has_colour = [&](std::size_t body) {
      return colour < taken_[body].size() && taken_[body][colour];
    };
    while (std::any_of(movable.begin(), movable.end(), has_colour)) ++colour;
    for (const std::size_t body : movable) {
      taken_[body].resize(std::max(taken_[body].size(), colour + 1));
      taken_[body][colour] = true;
    }
    colours_.push_back(colour);
  }

  /// The constraints' indices, colour by colour.
  [[nodiscard]] std::vector<std::size_t> order() const {
    std::vector<std::size_t> indices(colours_.size());
    std::iota(indices.begin(), indices.end(), std::size_t{0});
    std::stable_sort(indices.begin(), indices.end(),
                     [&](std::size_t a, std::size_t b) { return colours_[a] < colours_[b]; });
    return indices;
  }

 private:
  std::vector<std::vector<bool>> taken_;  ///< [body][colour]
  std::vector<std::size_t> colours_;
};

}  // namespace reference
