#pragma once

#include <map>
#include <string>
#include <vector>

#include "hooke/hooke.hpp"
#include "scene/scene.hpp"

namespace validation {

/// A scene in the library's terms. All but its joints keep their indices;
/// the joints are the row_groups() and then the scene's own.
struct FixedWorld {
  /// Those of one frame.
  struct Kicks {
    std::vector<hooke::Kick> rigid;
    std::vector<hooke::SoftKick> soft;
  };

  hooke::World world;
  hooke::TimeStep dt = 0;
  std::map<std::int64_t, Kicks> kicks;  ///< by the frame that they fall in, from 0
  std::vector<std::string> warnings;    ///< of numbers rounded by more than one part in 10⁹
};

/// @throws InputError for a number that is out of range or rounds to zero, or whose reciprocal is
/// needed and does.
FixedWorld build_world(const Scene& scene);

inline Precise precise(hooke::Fix128 x) { return Precise::from_fixed(x.whole(), x.fraction()); }
inline PreciseVector precise(const hooke::Vec3& v) {
  return {precise(v.x), precise(v.y), precise(v.z)};
}

}  // namespace validation
