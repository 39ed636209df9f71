#pragma once

// A model at the end of a frame. Every list is in the model's order; every force is 0 at t = 0.

#include <cstdint>
#include <optional>
#include <vector>

#include "math/quaternion.hpp"
#include "math/vector.hpp"
#include "model/part.hpp"
#include "model/scrutiny.hpp"

namespace reference {

template <class Real>
struct BodyState {
  Vector<Real> position;
  Vector<Real> velocity;
  Quaternion<Real> orientation;
  Vector<Real> angular_velocity;  ///< in world space
};

template <class Real>
struct ParticleState {
  Vector<Real> position;
  Vector<Real> velocity;
};

template <class Real>
struct SpringState {
  Real force{};  ///< the axial tension; with no rest length, the size of the force
  bool broken = false;
  Real break_time{};  ///< if broken
};

template <class Real>
struct JointState {
  Real angle{};                  ///< within ±π
  Real force{};                  ///< the size of the force that holds the anchors together
  Real torque{};                 ///< of the drive and the limits, on b about the axis
  Real counted_angle{};          ///< of a hinge or a cylindrical joint, with its whole turns
  Real offset{};                 ///< of a slider or a cylindrical joint
  Vector<Real> reaction_force;   ///< of all its rows on b, in world space
  Vector<Real> reaction_torque;  ///< likewise, about anchor b
};

/// What a pin exerts on its particles, in world space.
template <class Real>
struct PinState {
  Vector<Real> force;
  Vector<Real> torque;  ///< about their plain centroid
};

/// A contact that bore a force in the last substep.
template <class Real>
struct ContactState {
  Part a;
  Part b;
  Features features;
  Vector<Real> arm;       ///< from b's centre, if it is rigid
  Vector<Real> force;     ///< on b
  Vector<Real> point;     ///< on b; this and the rest are only reported
  Vector<Real> normal;    ///< from a to b
  Vector<Real> velocity;  ///< of b's point less that of a's, at the end
};

template <class Real>
struct State {
  std::int64_t frame = 0;
  Real time{};
  std::vector<BodyState<Real>> bodies;
  std::vector<std::vector<ParticleState<Real>>> particles;  ///< [deformable][particle]
  std::vector<SpringState<Real>> springs;
  std::vector<std::vector<Real>> row_forces;  ///< [joint][row]
  std::vector<JointState<Real>> joints;
  std::vector<Real> collider_forces;
  /// For each substep of the last frame: breaks, bounces, and contacts that stopped an approach.
  /// Empty at t = 0, and in an exact solution, which has no substeps.
  std::vector<int> events;
  /// [joint][row]: the angle that a row holds, with its whole turns; 0 if it holds none.
  std::vector<std::vector<Real>> row_angles;
  /// For each substep of the last frame under radau: how often it, or a part of it, was halved.
  std::vector<int> halvings;
  std::vector<PinState<Real>> pins;
  std::vector<ContactState<Real>> contacts;  ///< by pair
  std::optional<Passage> passed;             ///< the first of the last frame
  std::optional<Freedom> freedom;            ///< in the last frame, under Scrutiny::seeks_freedom
  Survey survey;                             ///< under Model::contact
};

}  // namespace reference
