#include "commands/simulate/vtk_animation.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace validation {
namespace {

namespace fs = std::filesystem;
using Field = VtuFile::Field;

constexpr std::string_view kIndex = "animation.pvd";
constexpr std::string_view kPrefix = "frame-";
constexpr std::string_view kSuffix = ".vtu";
constexpr std::size_t kDigits = 6;

bool is_frame_name(std::string_view name) {
  return name.size() >= kPrefix.size() + kDigits + kSuffix.size() && name.starts_with(kPrefix) &&
         name.ends_with(kSuffix) &&
         name.find_first_not_of("0123456789", kPrefix.size()) == name.size() - kSuffix.size();
}

bool is_of_animation(std::string_view name) { return name == kIndex || is_frame_name(name); }

struct PointFields {
  Field position{"position", 3};
  Field velocity{"velocity", 3};
  Field displacement{"displacement", 3};
  Field radius{"radius"};

  void add(const ParticleState& state, const Triple<double>& moved, double its_radius) {
    append(position, rounded(state.position));
    append(velocity, rounded(state.velocity));
    append(displacement, moved);
    radius.values.push_back(its_radius);
  }

  static void append(Field& field, const Triple<double>& v) {
    field.values.insert(field.values.end(), {v.x, v.y, v.z});
  }
};

/// Cells that are points come last, and are left unstrained.
struct CellFields {
  explicit CellFields(std::size_t cells)
      : strain{"strain", 6, std::vector<double>(6 * cells)},
        stress{"stress", 6, std::vector<double>(6 * cells)},
        equivalent{"von_mises", 1, std::vector<double>(cells)},
        volume_ratio{"volume_ratio", 1, std::vector<double>(cells, 1)} {}

  void add(const Deformation& deformation, const Moduli& moduli) {
    const SymmetricTensor cauchy = deformation.stress(moduli);
    std::copy_n(deformation.strain().data(), 6, &strain.values[6 * filled]);
    std::copy_n(cauchy.data(), 6, &stress.values[6 * filled]);
    equivalent.values[filled] = von_mises(cauchy);
    volume_ratio.values[filled] = deformation.volume_ratio();
    ++filled;
  }

  Field strain;
  Field stress;
  Field equivalent;
  Field volume_ratio;
  std::size_t filled = 0;
};

}  // namespace

// The points are the particles, and then the bodies but `world`. Parts are numbered in that order.
VtkAnimation::VtkAnimation(const Scene& scene, const fs::path& folder)
    : scene_(scene), files_(folder, is_of_animation), index_(files_.open(kIndex)) {
  index_.write(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n");
  std::vector<std::pair<std::size_t, std::size_t>> vertices;  // a point, and its part
  std::size_t first_point = 0;
  std::size_t part = 0;
  for (const Deformable& body : scene.deformables) {
    gauges_.emplace_back(body);
    const std::vector<int> windings = windings_of(body.mesh);
    for (std::size_t i = 0; i < windings.size(); ++i) {
      Tetrahedron corners = body.mesh.tetrahedra[i];
      if (windings[i] < 0) std::swap(corners[0], corners[1]);
      grid_.add_cell(corners, first_point);
      parts_.values.push_back(static_cast<double>(part));
    }
    for (const bool used : used_nodes(body.mesh.tetrahedra, body.mesh.nodes.size())) {
      if (!used) vertices.emplace_back(first_point, part);
      ++first_point;
    }
    ++part;
  }
  for (std::size_t i = kWorld + 1; i < scene.bodies.size(); ++i)
    vertices.emplace_back(first_point++, part++);
  for (const auto& [point, its_part] : vertices) {
    grid_.add_cell(std::array<std::uint32_t, 1>{}, point);
    parts_.values.push_back(static_cast<double>(its_part));
  }
}

void VtkAnimation::add(const Frame& frame) {
  PointFields points;
  CellFields cells(parts_.values.size());
  for (std::size_t d = 0; d < gauges_.size(); ++d) {
    const Deformable& body = scene_.deformables[d];
    const StrainGauge::Displacements moved = gauges_[d].displacements(frame.particles[d]);
    for (std::size_t i = 0; i < moved.size(); ++i) points.add(frame.particles[d][i], moved[i], 0);
    const Moduli moduli(body);
    for (std::size_t i = 0; i < body.mesh.tetrahedra.size(); ++i)
      cells.add(gauges_[d].deformation(i, moved), moduli);
  }
  for (std::size_t i = kWorld + 1; i < frame.bodies.size(); ++i) {
    const Body& body = scene_.bodies[i];
    const BodyState& state = frame.bodies[i];
    points.add({state.position, state.velocity}, rounded(state.position - precise(body.position)),
               body.radius.value_or(0).to_double());
  }

  const std::string name = fmt::format("{}{:0{}}{}", kPrefix, frame.index, kDigits, kSuffix);
  grid_.write(files_.open(name), points.position,
              {&points.velocity, &points.displacement, &points.radius},
              {&cells.strain, &cells.stress, &cells.equivalent, &cells.volume_ratio, &parts_});
  index_.write(
      fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", frame.time.to_double(), name));
  has_frames_ = true;
}

void VtkAnimation::finish() {
  if (!has_frames_) return;
  index_.write("</Collection>\n</VTKFile>\n");
  index_.finish();
  files_.finish();
}

}  // namespace validation
