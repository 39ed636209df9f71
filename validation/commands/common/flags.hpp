#pragma once

#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace validation {

/// Where a command declares its arguments. It keeps CLI11's large header in one file.
class Flags {
 public:
  explicit Flags(CLI::App& command) : command_(command) {}

  struct About {
    std::string name;         ///< `--out`, or `SCENE` for a positional argument
    std::string placeholder;  ///< `FILE`
    std::string help;
    bool required = false;
  };

  void add(const About& about, bool& is_given);
  void add(const About& about, std::string& value);
  void add(const About& about, std::optional<std::string>& value);
  /// Several positional arguments, or a flag that may be repeated.
  void add(const About& about, std::vector<std::string>& values);
  /// A whole number from `least` to `most`.
  void add(const About& about, std::optional<int>& count, int most, int least = 1);

 private:
  CLI::App& command_;
};

}  // namespace validation
