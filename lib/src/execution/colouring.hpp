#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace hooke::detail {

/// Greedy colouring: each constraint, in order of creation, takes the lowest colour that none of
/// its movable bodies has yet. Members of one colour share nothing that moves.
class Colouring {
 public:
  explicit Colouring(std::size_t body_count) : bodies_(body_count) {}

  /// Colours the next constraint. `movable(body)` says which of its bodies count.
  template <class Bodies, class Movable>
  void add(const Bodies& bodies, const Movable& movable) {
    sharing_.clear();
    for (const std::size_t body : bodies) {
      if (movable(body)) sharing_.push_back(&bodies_[body]);
    }
    colours_.push_back(take_lowest_free());
  }

  [[nodiscard]] std::span<const std::uint32_t> colours() const { return colours_; }
  /// The constraints by colour, and within a colour by creation.
  [[nodiscard]] std::vector<std::uint32_t> order() const;

 private:
  /// One body's colours, as runs. A hub's make few runs, so it costs no more than any other body.
  class Taken {
   public:
    [[nodiscard]] std::uint32_t first_free_from(std::uint32_t colour) const;
    /// The colour must be free.
    void take(std::uint32_t colour);

   private:
    struct Run {
      std::uint32_t first;
      std::uint32_t end;
    };

    /// The index of the first run that starts above the colour.
    [[nodiscard]] std::size_t run_after(std::uint32_t colour) const;

    std::vector<Run> runs_;  // rising, with a gap between each two
  };

  std::uint32_t take_lowest_free();

  std::vector<Taken> bodies_;
  std::vector<Taken*> sharing_;
  std::vector<std::uint32_t> colours_;
};

}  // namespace hooke::detail
