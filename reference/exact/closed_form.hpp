#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "exact/oscillator.hpp"
#include "exact/solution.hpp"

namespace reference {

template <class Real>
struct SpringLink;
template <class Real>
struct RowLaw;
struct Link;

/// The motion of a model whose bodies fly freely and spin steadily, or are each on one spring or
/// spring row that is a linear oscillator for all time.
class ClosedForm {
 public:
  /// None if the model, which must be well formed and smooth, is not of that kind.
  static std::optional<ClosedForm> of(const Model<Precise>& model);

  /// Of a later frame than the last that was asked for.
  [[nodiscard]] State<Precise> state(std::int64_t frame);
  /// The rounding in a state, with what the rounding of the model's numbers has grown to.
  [[nodiscard]] ErrorEstimate error(const Precise& time) const;

 private:
  /// The part of a spring's d along a fixed direction.
  struct Mode {
    Vector<Precise> direction;
    Oscillator oscillator;
    std::shared_ptr<OscillatorFrames> frames;  ///< once it has moved
  };

  struct LinearSpring {
    std::size_t index;
    std::size_t body_a;
    std::size_t body_b;
    Precise share_a;  ///< w_a / (w_a + w_b)
    Precise share_b;
    bool has_length;
    std::vector<Mode> modes;
    bool is_row = false;  ///< `index` is then that of its joint
  };

  [[nodiscard]] std::optional<LinearSpring> linearise(const SpringLink<Precise>& spring,
                                                      std::size_t index) const;
  [[nodiscard]] std::optional<LinearSpring> linearise(const RowLaw<Precise>& row, const Link& link,
                                                      std::size_t index) const;
  void add_motion(LinearSpring& spring, State<Precise>& state) const;

  Precise dt_;
  State<Precise> start_;
  std::vector<Vector<Precise>> accelerations_;  ///< of each body in free flight
  std::vector<LinearSpring> springs_;
  Precise reach_;  ///< the largest anchor or rest length
};

}  // namespace reference
