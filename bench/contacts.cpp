// How the cost of contact grows with the number of spheres and the size of a surface.

#include <fmt/format.h>

#include <stdexcept>

#include "families.hpp"
#include "table.hpp"
#include "timing.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace hooke;

constexpr int kManySpheres = 1000;
constexpr std::array<std::uint32_t, 2> kSheetSides{32, 128};

/// A pinned sheet of side × side squares of 1 m, on which every sphere rests, and so makes contact
/// in every substep. It has no tetrahedra, whose cost would hide that of the contacts.
World sheet_with_spheres(std::uint32_t side, int spheres) {
  std::vector<Vec3> nodes;
  std::vector<Triangle> triangles;
  for (std::uint32_t z = 0; z <= side; ++z) {
    for (std::uint32_t x = 0; x <= side; ++x) {
      const auto node = static_cast<std::uint32_t>(nodes.size());
      const std::uint32_t behind = node - side - 1;
      nodes.push_back({x, 0, z});
      if (x > 0 && z > 0)
        triangles.insert(triangles.end(),
                         {{node, behind, behind - 1}, {node, behind - 1, node - 1}});
    }
  }
  DeformableBody sheet(nodes, {}, triangles, 1);
  sheet.inv_masses.assign(nodes.size(), 0);

  World world({.gravity = {0, -9.81_fx, 0}});
  world.add_deformable(std::move(sheet));
  for (int i = 0; i < spheres; ++i) {
    const Vec3 square{i % 32 * side / 32, 0, i / 32 * side / 32};
    world.add_body({.position = square + Vec3{0.7_fx, 0.25_fx, 0.4_fx}, .radius = 0.25_fx});
  }
  if (world.step(kFrame).events.back() != static_cast<std::uint32_t>(spheres))
    throw std::runtime_error("the spheres do not each make one contact with the sheet");
  return world;
}

std::string sheet_name(std::uint32_t side, int spheres) {
  return fmt::format("contacts/triangles:{}/spheres:{}", 2 * side * side, spheres);
}

}  // namespace

void register_contacts() {
  for (const std::uint32_t side : kSheetSides) {
    for (const int spheres : {1, kManySpheres}) {
      register_frames({sheet_name(side, spheres)},
                      [=] { return stepper_of(sheet_with_spheres(side, spheres)); });
    }
  }
}

void summarise_contacts(const Recorder& recorder) {
  Table table("Spheres on a surface",
              {"triangles", "1 sphere, µs", with_commas(kManySpheres) + " spheres, µs",
               "each extra one, µs"});
  for (const std::uint32_t side : kSheetSides) {
    const auto one = recorder.figure(sheet_name(side, 1));
    const auto many = recorder.figure(sheet_name(side, kManySpheres));
    if (!one || !many) continue;
    table.print({with_commas(std::size_t{2} * side * side), one->text(1e6), many->text(1e6),
                 fmt::format("{:.1f}", 1e6 * (many->median - one->median) / (kManySpheres - 1))});
  }
}

}  // namespace bench
