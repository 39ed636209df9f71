#pragma once

namespace validation {

/// Sees that the program ends with a message, and without its temporary files, when it is
/// interrupted or GMP runs out of memory. A closed pipe, a closed stream and a limit on file size
/// become failed writes, where they would have ended it without a word. Call it first in main().
void handle_signals();

inline constexpr const char* kOutOfMemory = "hooke: out of memory\n";

}  // namespace validation
