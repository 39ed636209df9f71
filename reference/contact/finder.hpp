#pragma once

// docs/reference/contact-method.md, for float, double and Precise.

#include <memory>
#include <optional>
#include <vector>

#include "contact/contact.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace reference {

/// What the reach of a body with a shape, or of a particle, is made from.
template <class Real>
struct Extent {
  Part part;
  Real size{};
  Real radius{};  ///< R
  bool is_static = false;
};

template <class Real>
struct Overlap {
  Part a;
  Part b;
  Real depth{};
  Real size{};  ///< the pair's
};

/// Finds a model's contacts. It keeps no state between calls, and no reference to the model.
template <class Real>
class ContactFinder {
 public:
  /// The model must have passed ModelCheck.
  explicit ContactFinder(const Model<Real>& model);
  ContactFinder(ContactFinder&&) noexcept;
  ContactFinder& operator=(ContactFinder&&) noexcept;
  ~ContactFinder();

  [[nodiscard]] std::size_t movers() const;
  /// The mover of a deformable's particle 0. The others follow it.
  [[nodiscard]] std::size_t first_particle(std::size_t deformable) const;
  /// The mover that is the deformable as one point.
  [[nodiscard]] std::size_t whole(std::size_t deformable) const;
  /// None for a mover that touches nothing.
  [[nodiscard]] const std::optional<Extent<Real>>& extent(std::size_t mover) const;

  /// h (|v| + R |ω|), or 0 for a mover that touches nothing.
  [[nodiscard]] Real travel(std::size_t mover, const Twist<Real>& velocity, const Real& h) const;
  [[nodiscard]] std::vector<Real> reaches(const Twists<Real>& velocities, const Real& h) const;

  /// The first three lists are by mover. `last` holds the last substep's forces, by pair; without
  /// it no pair is tangled.
  [[nodiscard]] std::vector<Contact<Real>> find(
      const std::vector<Pose<Real>>& poses, const Twists<Real>& velocities,
      const std::vector<Real>& reaches, const Real& h,
      const std::vector<ContactState<Real>>* last = nullptr) const;

  /// The contacts of a state's poses, were all at rest: those with a gap of at most 1/128 of each
  /// size.
  [[nodiscard]] std::vector<Contact<Real>> at_rest(const State<Real>& state) const;
  /// Each pair that has a negative gap among those, and its deepest.
  [[nodiscard]] std::vector<Overlap<Real>> overlaps(const State<Real>& state) const;

 private:
  class Parts;
  std::unique_ptr<const Parts> parts_;
};

}  // namespace reference
