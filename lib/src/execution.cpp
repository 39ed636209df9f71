#include "hooke/execution.hpp"

namespace hooke {

bool available(Path path) { return path != Path::avx2 && path != Path::avx512; }

Path fastest_path() { return Path::scalar; }

const char* describe(Path path) {
  switch (path) {
    case Path::portable:
      return "portable";
    case Path::scalar:
      return "scalar";
    case Path::avx2:
      return "avx2";
    case Path::avx512:
      return "avx512";
    case Path::automatic:
      break;
  }
  return "automatic";
}

bool threads_available() { return false; }

}  // namespace hooke
