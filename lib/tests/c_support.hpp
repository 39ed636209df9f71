#pragma once

#include <memory>

#include "c/values.hpp"
#include "hooke/hooke.h"
#include "hooke/snapshot.hpp"
#include "support.hpp"

#define EXPECT_OK(call) EXPECT_EQ(call, HOOKE_OK) << hooke_last_error()

namespace hooke::tests {

using c::from_c;
using c::to_c;

inline constexpr hooke_fix kOneInC{1, 0};
inline constexpr hooke_fix kSixtyInC{60, 0};

template <class C>
C fresh(hooke_status (*init)(C*, std::size_t)) {
  C made;
  EXPECT_OK(init(&made, sizeof made));
  return made;
}

/// Owns a hooke_world.
class CWorld {
 public:
  explicit CWorld(const hooke_settings* settings = nullptr) {
    EXPECT_OK(hooke_world_create(settings, &world_));
  }
  /// One restored from the snapshot of a C++ world.
  explicit CWorld(const World& source) : CWorld() {
    const std::vector<std::uint8_t> bytes = save_snapshot(source);
    EXPECT_OK(hooke_world_restore(world_, bytes.data(), bytes.size()));
  }
  CWorld(const CWorld& other) { EXPECT_OK(hooke_world_copy(other, &world_)); }
  CWorld& operator=(const CWorld&) = delete;
  ~CWorld() { EXPECT_OK(hooke_world_destroy(world_)); }

  operator hooke_world*() const { return world_; }

  [[nodiscard]] hooke_status step() const {
    return hooke_world_step(world_, kOneInC, kSixtyInC, nullptr, 0);
  }
  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t value = 0;
    EXPECT_OK(hooke_world_get_hash(world_, &value));
    return value;
  }

 private:
  hooke_world* world_ = nullptr;
};

/// The list that `get(arguments..., out, capacity, count)` gives.
template <class Item, class Get, class... Arguments>
std::vector<Item> list_from(Get get, const Arguments&... arguments) {
  std::size_t count = 0;
  EXPECT_OK(get(arguments..., nullptr, 0, &count));
  std::vector<Item> items(count);
  EXPECT_OK(get(arguments..., items.data(), items.size(), &count));
  return items;
}

inline testing::AssertionResult fails(hooke_status got, hooke_status wanted,
                                      std::string_view words) {
  const std::string_view message = hooke_last_error();
  if (got == wanted && message.find(words) != std::string_view::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << got << ", '" << message << "'";
}

}  // namespace hooke::tests
