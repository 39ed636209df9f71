#pragma once

// Each target gives any bytes to one reader, and holds what comes back to the properties that its
// file states. It returns whether the reader accepted them. A broken property throws, and so does
// a refusal of a kind that the reader does not promise.

#include <exception>
#include <string_view>

namespace fuzz {

bool numbers(std::string_view bytes);
bool meshes(std::string_view bytes);
bool traces(std::string_view bytes);
bool snapshots(std::string_view bytes);

class BrokenProperty : public std::exception {
 public:
  explicit BrokenProperty(const char* property) : property_(property) {}
  [[nodiscard]] const char* what() const noexcept override { return property_; }

 private:
  const char* property_;
};

inline void require(bool holds, const char* property) {
  if (!holds) throw BrokenProperty(property);
}

}  // namespace fuzz
