#include "commands/sweep/shard.hpp"

#include <fmt/format.h>

#include <charconv>

#include "scene/names.hpp"

namespace validation {
namespace {

bool read_count(std::string_view text, std::size_t& count) {
  const char* end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data(), end, count);
  return read.ec == std::errc() && read.ptr == end;
}

}  // namespace

// Points are dealt like cards, each round starting one shard earlier. With no such turn, a last
// axis as long as the count would give one shard all the dearest runs.
bool Shard::holds(std::size_t point) const { return (point + point / count) % count == number - 1; }

std::vector<std::size_t> Shard::points(std::size_t grid_size) const {
  std::vector<std::size_t> own;
  for (std::size_t point = 0; point < grid_size; ++point) {
    if (holds(point)) own.push_back(point);
  }
  return own;
}

std::string Shard::text() const { return fmt::format("{}/{}", number, count); }

Shard parse_shard(std::string_view text) {
  constexpr std::size_t kMostShards = 100'000;
  const auto refusal = [&](const std::string& cause) {
    return InputError(fmt::format("--shard {}: {}", in_quotes(text), cause));
  };
  const std::size_t slash = text.find('/');
  Shard shard;
  if (slash == std::string_view::npos || !read_count(text.substr(0, slash), shard.number) ||
      !read_count(text.substr(slash + 1), shard.count)) {
    throw refusal("write I/N, as 2/8 for the second of eight");
  }
  if (shard.count < 1 || shard.count > kMostShards)
    throw refusal(fmt::format("there can be from 1 to {} shards", kMostShards));
  if (shard.number < 1 || shard.number > shard.count) {
    throw refusal(fmt::format(
        "shards count from 1, so they are 1/{0} to {0}/{0}; in Slurm, use --array=1-{0}",
        shard.count));
  }
  return shard;
}

}  // namespace validation
