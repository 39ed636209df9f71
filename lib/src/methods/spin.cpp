#include "methods/spin.hpp"

#include "bodies/axis.hpp"

namespace hooke::detail {
namespace {

// Calls `part(i, j, k)` for the three cyclic orders of the axes.
template <class Part>
Scaled3 cyclic(const Part& part) {
  return {part(0U, 1U, 2U), part(1U, 2U, 0U), part(2U, 0U, 1U)};
}

Scaled3 local_spin(const BodyDetail& body) {
  return times(kOne, body.orientation.to_local(body.angular_velocity));
}

// (I ω) × ω, in a form that is exactly zero about an axis of symmetry.
Scaled3 gyroscopic_torque(const Scaled3& inertia, const Scaled3& spin) {
  return cyclic(
      [&](auto, auto j, auto k) { return (inertia[j] - inertia[k]) * spin[j] * spin[k]; });
}

Vec3 in_world(const BodyDetail& body, Scaled factor, const Scaled3& local) {
  return factor * body.orientation.to_world(ScaledVec::of(local));
}

// The δ with (I − [a]×) δ = b, which is (adj(I) b + a (a·b) + (I a) × b) / (det I + a·I a).
Scaled3 solve_skewed(const Scaled3& inertia, const Scaled3& a, const Scaled3& b) {
  const Scaled3 heavy_a = cyclic([&](auto i, auto, auto) { return inertia[i] * a[i]; });
  const auto dot = [](const Scaled3& x, const Scaled3& y) {
    return x[0] * y[0] + x[1] * y[1] + x[2] * y[2];
  };
  const Scaled overlap = dot(a, b);
  const Scaled scale = kOne / (inertia[0] * inertia[1] * inertia[2] + dot(a, heavy_a));
  return cyclic([&](auto i, auto j, auto k) {
    const Scaled twist = heavy_a[j] * b[k] - heavy_a[k] * b[j];
    return scale * (inertia[j] * inertia[k] * b[i] + a[i] * overlap + twist);
  });
}

}  // namespace

Vec3 free_spin_gain(const BodyDetail& body, Scaled h) {
  const Scaled3 torque = gyroscopic_torque(body.inertia, local_spin(body));
  const ScaledVec steady = body.orientation.to_local(body.steady_angular_impulse);
  return in_world(body, kOne, cyclic([&](auto i, auto, auto) {
                    return body.inverse_inertia[i].scaled() * (steady[i] + h * torque[i]);
                  }));
}

// Each of the two solves is for the change δ in ω, with the last estimate of δ on the right:
//   (I − s [I (ω + δ)]×) δ' = s (I ω) × ω + s (I δ) × ω.
void tumble(BodyDetail& body, Scaled duration) {
  const Scaled3& inertia = body.inertia;
  const Scaled3 spin = local_spin(body);
  const Scaled3 torque = gyroscopic_torque(inertia, spin);
  if (is_zero(torque)) return;
  const Scaled s = duration.times_two_to(-1);
  const auto improved = [&](const Scaled3& change) {
    const auto a = [&](auto i, auto, auto) { return s * inertia[i] * (spin[i] + change[i]); };
    const auto b = [&](auto i, auto j, auto k) {
      const Scaled more = inertia[j] * change[j] * spin[k] - inertia[k] * change[k] * spin[j];
      return s * (torque[i] + more);
    };
    return solve_skewed(inertia, cyclic(a), cyclic(b));
  };
  const Scaled3 to_midpoint = improved(improved({}));
  body.angular_velocity += in_world(body, 2, to_midpoint);
}

}  // namespace hooke::detail
