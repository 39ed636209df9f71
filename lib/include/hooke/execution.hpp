#pragma once

namespace hooke {

/// The instructions that springs, tetrahedra and free flight are computed with.
enum class Path {
  automatic,  ///< the fastest that the processor has
  portable,   ///< one constraint at a time, with every operation checked
  scalar,     ///< one at a time, with the range checked once
  avx2,       ///< four at a time
  avx512,     ///< eight at a time, with AVX-512 IFMA
};

/// How a step is carried out. No choice here changes a bit of its result.
struct Execution {
  Path path = Path::automatic;  ///< must be available()
  /// The most to use; 0 for every core. A small scene uses one, as does a build without oneTBB.
  int threads = 1;

  friend bool operator==(const Execution&, const Execution&) = default;
};

/// Whether this build and this processor have the path.
bool available(Path path);
/// What Path::automatic stands for here.
Path fastest_path();
/// The enumerator's name.
const char* describe(Path path);
/// Whether the library was built with oneTBB.
bool threads_available();

}  // namespace hooke
