#include "commands/common/provenance.hpp"

#include "commands/common/processor.hpp"
#include "escape.hpp"
#include "hooke/revision.hpp"

namespace validation {

extern const char* const kCommit;

reports::Provenance provenance() {
  return {.version = HOOKE_VERSION,
          .commit = kCommit,
          .compiler = HOOKE_COMPILER,
          .processor = processor_name(),
          .solver_revision = hooke::solver_revision()};
}

std::string command_line(int count, const char* const* words) {
  std::string line = "hooke";
  for (int i = 1; i < count; ++i) line += " " + reports::shell_word(words[i]);
  return line;
}

}  // namespace validation
