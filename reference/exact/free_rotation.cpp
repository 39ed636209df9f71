#include "exact/free_rotation.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "exact/elliptic.hpp"

// Landau and Lifshitz, Mechanics, section 37. With b the axis of the middle moment and c the axis
// that ω circles, (ω_a, ω_b, ω_c) = (A cn u, B sn u, C dn u), and u grows at a constant rate.

namespace reference {
namespace {

struct Axes {
  std::size_t a;
  std::size_t b;
  std::size_t c;
};

Axes axes_of(const Vector<Precise>& inertia, const Vector<Precise>& omega) {
  std::array<std::size_t, 3> by_moment{0, 1, 2};
  std::sort(by_moment.begin(), by_moment.end(),
            [&](std::size_t i, std::size_t j) { return inertia[i] < inertia[j]; });
  const std::size_t b = by_moment[1];
  const auto weight = [&](std::size_t i) {
    return inertia[i] * abs(inertia[i] - inertia[b]) * square(omega[i]);
  };
  if (weight(by_moment[2]) >= weight(by_moment[0])) return {by_moment[0], b, by_moment[2]};
  return {by_moment[2], b, by_moment[0]};
}

/// Whether Iω × ω = 0.
bool is_steady(const Vector<Precise>& inertia, const Vector<Precise>& omega) {
  const auto balanced = [&](std::size_t i, std::size_t j) {
    return inertia[i] == inertia[j] || omega[i] == 0 || omega[j] == 0;
  };
  return balanced(0, 1) && balanced(1, 2) && balanced(2, 0);
}

/// The functions of u + v, from those of u and of v.
Jacobi add(const Jacobi& u, const Jacobi& v, const Precise& k_squared) {
  const Precise divisor = square(v.cn) + square(v.sn * u.dn);
  return {.sn = (u.sn * v.cn * v.dn + v.sn * u.cn * u.dn) / divisor,
          .cn = (u.cn * v.cn - u.sn * v.sn * u.dn * v.dn) / divisor,
          .dn = (u.dn * v.dn - k_squared * u.sn * v.sn * u.cn * v.cn) / divisor};
}

}  // namespace

Vector<Precise> angular_velocity_at(const FreeRotation& body, const Precise& time) {
  const Vector<Precise>& inertia = body.inertia;
  const Vector<Precise>& omega = body.angular_velocity;
  if (!(inertia.x > 0 && inertia.y > 0 && inertia.z > 0)) {
    throw std::invalid_argument("a rigid body's moments of inertia must be positive");
  }
  if (is_steady(inertia, omega)) return omega;

  // Energy and |Iω| are conserved, and so are ω_a² + (A/B)² ω_b² and ω_c² + (k C/B)² ω_b².
  const auto [a, b, c] = axes_of(inertia, omega);
  const Precise spread = inertia[c] - inertia[a];
  const Precise a_share = inertia[b] * (inertia[c] - inertia[b]) / (inertia[a] * spread);
  const Precise c_share = inertia[b] * (inertia[b] - inertia[a]) / (inertia[c] * spread);
  const Precise peak_a = sqrt(square(omega[a]) + a_share * square(omega[b]));
  const Precise peak_c = sqrt(square(omega[c]) + c_share * square(omega[b]));
  const Precise peak_b = peak_a / sqrt(a_share);
  const Precise signed_c = omega[c] < 0 ? -peak_c : peak_c;
  const Precise k_squared = std::min<Precise>(c_share * square(peak_b / peak_c), 1);

  // From I_b ω_b' = ±(I_c − I_a) ω_c ω_a, with + if a, b, c are in cyclic order.
  const int handedness = b == (a + 1) % 3 ? 1 : -1;
  const Precise rate = handedness * spread * peak_a * signed_c / (inertia[b] * peak_b);

  const Jacobi start{omega[b] / peak_b, omega[a] / peak_a, omega[c] / signed_c};
  const Jacobi now = add(start, jacobi(rate * time, sqrt(k_squared)), k_squared);
  Vector<Precise> result;
  result[a] = peak_a * now.cn;
  result[b] = peak_b * now.sn;
  result[c] = signed_c * now.dn;
  return result;
}

}  // namespace reference
