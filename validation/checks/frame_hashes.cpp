#include "checks/frame_hashes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/hash.hpp"
#include "solvers/adapter.hpp"

namespace validation {
namespace {

// The hashes stand on one line of a baseline, so they are kept short. Two states that differ have
// the same digits once in 65,536, and the difference is then placed later.
constexpr std::size_t kMostGroups = 16;
constexpr std::size_t kDigits = 4;
constexpr std::size_t kLargeState = 10'000;  // bodies and particles

struct Part {
  std::string name;
  std::function<void(const Frame&, Hash&)> add;
};

/// Neighbours share a part once there are too many for one each.
struct Group {
  std::string name;
  std::vector<std::size_t> members;
};

std::vector<Group> groups_of(std::string_view kind, const auto& things,
                             const std::vector<std::size_t>& chosen) {
  std::vector<Group> groups;
  const std::size_t size = (chosen.size() + kMostGroups - 1) / kMostGroups;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (i % size == 0) groups.emplace_back();
    groups.back().members.push_back(chosen[i]);
  }
  for (Group& group : groups) {
    const std::size_t first = group.members.front();
    const std::size_t last = group.members.back();
    group.name = label(kind, things[first].name, first);
    if (last != first) group.name += " to " + label(kind, things[last].name, last);
  }
  return groups;
}

void add_body_parts(const Scene& scene, std::vector<Part>& parts) {
  std::vector<std::size_t> moving;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    if (scene.bodies[i].moves()) moving.push_back(i);
  }
  for (const Group& group : groups_of("body", scene.bodies, moving)) {
    const auto add = [&](const char* quantity, void (*add_one)(const BodyState&, Hash&)) {
      parts.push_back({group.name + ": " + quantity, [=](const Frame& frame, Hash& hash) {
                         for (const std::size_t i : group.members) add_one(frame.bodies[i], hash);
                       }});
    };
    add("position", [](const BodyState& body, Hash& hash) { hash.add_vector(body.position); });
    add("velocity", [](const BodyState& body, Hash& hash) { hash.add_vector(body.velocity); });
    const auto turns = [&](std::size_t i) { return scene.bodies[i].turns(); };
    if (std::none_of(group.members.begin(), group.members.end(), turns)) continue;
    add("orientation", [](const BodyState& body, Hash& hash) {
      const Rotation<Precise>& q = body.orientation;
      hash.add_number(q.w).add_vector({q.x, q.y, q.z});
    });
    add("angular velocity",
        [](const BodyState& body, Hash& hash) { hash.add_vector(body.angular_velocity); });
  }
}

void add_deformable_parts(const Scene& scene, std::vector<Part>& parts) {
  std::vector<std::size_t> all;
  for (std::size_t i = 0; i < scene.deformables.size(); ++i) all.push_back(i);
  for (const Group& group : groups_of("deformable", scene.deformables, all)) {
    const auto add = [&](const char* quantity, PreciseVector ParticleState::*vector) {
      parts.push_back({group.name + ": " + quantity, [=](const Frame& frame, Hash& hash) {
                         for (const std::size_t i : group.members) {
                           for (const ParticleState& particle : frame.particles[i])
                             hash.add_vector(particle.*vector);
                         }
                       }});
    };
    add("position", &ParticleState::position);
    add("velocity", &ParticleState::velocity);
  }
}

std::string mark_of(const Frame& frame, const std::vector<Part>& parts) {
  std::string mark = fmt::format("{}:", frame.index);
  for (const Part& part : parts) {
    Hash hash;
    part.add(frame, hash);
    mark += hash.add("stir").text().substr(0, kDigits);  // so that the last byte reaches the top
  }
  return mark;
}

}  // namespace

reports::FrameHashes frame_hashes_of(const Trajectory& run) {
  std::vector<Part> parts;
  add_body_parts(*run.scene, parts);
  add_deformable_parts(*run.scene, parts);
  reports::FrameHashes hashes;
  for (const Part& part : parts) hashes.parts.push_back(part.name);

  const Frame& last = run.frames.back();
  std::size_t size = last.bodies.size();
  for (const auto& particles : last.particles) size += particles.size();
  const std::size_t end = std::min(run.frames.size() - 1, size > kLargeState ? 2 : SIZE_MAX);
  for (std::size_t i = 0; i < end; i = std::max(i + 1, 2 * i))
    hashes.marks.push_back(mark_of(run.frames[i], parts));
  hashes.marks.push_back(mark_of(last, parts));
  return hashes;
}

}  // namespace validation
