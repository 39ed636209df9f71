#include "execution/colouring.hpp"

#include <algorithm>
#include <set>

#include "execution/tiling.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

using detail::Colouring;
using Pair = std::array<std::size_t, 2>;

bool any_body(std::size_t /*body*/) { return true; }

TEST(Colouring, OrdersByColourAndThenByCreation) {
  Colouring chain(6);
  for (std::size_t link = 0; link < 5; ++link) chain.add(Pair{link, link + 1}, any_body);
  EXPECT_EQ(chain.order(), (std::vector<std::uint32_t>{0, 2, 4, 1, 3}));
  EXPECT_TRUE(Colouring(0).order().empty());
}

TEST(Colouring, GivesEachTheLowestColourThatItsMovableBodiesLack) {
  const auto movable = [](std::size_t body) { return body % 5 != 0; };
  Random random;
  for (int graph = 0; graph < 30; ++graph) {
    const int count = 4 + graph;
    Colouring colouring(static_cast<std::size_t>(count));
    std::vector<std::set<std::uint32_t>> taken(static_cast<std::size_t>(count));
    for (int constraint = 0; constraint < 150; ++constraint) {
      std::set<std::size_t> bodies;
      for (int end = 0; end < 2 + graph % 3; ++end) bodies.insert(random.below(count));
      std::uint32_t lowest = 0;
      const auto has_it = [&](std::size_t body) { return taken[body].contains(lowest); };
      while (std::any_of(bodies.begin(), bodies.end(), has_it)) ++lowest;
      for (const std::size_t body : bodies) {
        if (movable(body)) taken[body].insert(lowest);
      }
      colouring.add(bodies, movable);
      ASSERT_EQ(colouring.colours().back(), lowest);
    }
  }
}

// Each leaf is tied down first, so the hub's colour 0 stays free for good. Searching up from there
// one colour at a time would take minutes, and run into the suite's time limit.
TEST(Colouring, AHubCarries100000Springs) {
  constexpr std::size_t kLeaves = 100'000;
  Colouring colouring(kLeaves + 1);
  for (std::size_t leaf = 1; leaf <= kLeaves; ++leaf) {
    colouring.add(std::array{leaf}, any_body);
    colouring.add(Pair{0, leaf}, any_body);
    ASSERT_EQ(colouring.colours().back(), leaf);
  }
}

bool not_the_first(std::size_t body) { return body != 0; }

struct Orders {
  std::vector<std::uint32_t> by_colour;
  std::vector<std::uint32_t> tiled;

  Orders(const std::vector<Pair>& pairs, std::size_t body_count, std::uint32_t tile_size) {
    Colouring colouring(body_count);
    for (const Pair& pair : pairs) colouring.add(pair, not_the_first);
    by_colour = colouring.order();
    const auto bodies_of = [&](std::size_t index) { return pairs[index]; };
    tiled = detail::in_tiles(by_colour, tile_size, body_count, bodies_of, not_the_first);
  }
};

TEST(Tiling, FinishesOnePartOfAChainBeforeTheNext) {
  std::vector<Pair> chain(8);
  for (std::size_t link = 0; link < chain.size(); ++link) chain[link] = {link, link + 1};
  // Link 3 shares a body with link 4, which comes first by colour and is in the second tile.
  EXPECT_EQ(Orders(chain, 9, 4).tiled, (std::vector<std::uint32_t>{0, 2, 1, 4, 6, 3, 5, 7}));
  const Orders whole(chain, 9, 8);
  EXPECT_EQ(whole.tiled, whole.by_colour);
}

TEST(Tiling, KeepsTheOrderInWhichEachBodyMeetsItsConstraints) {
  constexpr int kBodies = 60;
  Random random;
  for (std::uint32_t tile_size = 1; tile_size < 40; ++tile_size) {
    std::vector<Pair> pairs(100);
    for (Pair& pair : pairs) {
      pair[0] = static_cast<std::size_t>(random.below(kBodies));
      pair[1] = (pair[0] + 1 + static_cast<std::size_t>(random.below(3))) % kBodies;
    }
    const auto met_by_each = [&](const std::vector<std::uint32_t>& order) {
      std::vector<std::vector<std::uint32_t>> met(kBodies);
      for (const std::uint32_t index : order) {
        for (const std::size_t body : pairs[index]) met[body].push_back(index);
      }
      std::ranges::sort(met[0]);  // which nothing moves
      return met;
    };
    const Orders orders(pairs, kBodies, tile_size);
    EXPECT_NE(orders.tiled, orders.by_colour);
    EXPECT_EQ(met_by_each(orders.tiled), met_by_each(orders.by_colour));
  }
}

}  // namespace
}  // namespace hooke::tests
