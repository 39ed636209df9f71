#include "commands/common/vtk_scene.hpp"

#include <algorithm>
#include <span>

namespace validation {
namespace {

using Field = VtuFile::Field;

struct PointFields {
  Field position{"position", 3};
  Field velocity{"velocity", 3};
  Field displacement{"displacement", 3};
  Field radius{"radius"};

  void add(const ParticleState& state, const Triple<double>& moved, double its_radius) {
    add(rounded(state.position), rounded(state.velocity), moved, its_radius);
  }

  void add(const Triple<double>& place, const Triple<double>& speed, const Triple<double>& moved,
           double its_radius = 0) {
    append(position, place);
    append(velocity, speed);
    append(displacement, moved);
    radius.values.push_back(its_radius);
  }

  static void append(Field& field, const Triple<double>& v) {
    field.values.insert(field.values.end(), {v.x, v.y, v.z});
  }
};

Rotation<double> in_double(const Rotation<Precise>& q) {
  return {q.w.to_double(), q.x.to_double(), q.y.to_double(), q.z.to_double()};
}

void add_shape(const DrawnShape& shape, const Scene& scene, const Frame& frame,
               PointFields& points) {
  if (!shape.body) {
    for (const Triple<double>& point : shape.points) points.add(point, {}, {});
    return;
  }
  const Body& body = scene.bodies[*shape.body];
  const BodyState& state = frame.bodies[*shape.body];
  const Rotation<double> now = in_double(state.orientation);
  const Rotation<double> start = in_double(precise(body.orientation));
  const Triple<double> centre = rounded(state.position);
  const Triple<double> velocity = rounded(state.velocity);
  const Triple<double> spin = rounded(state.angular_velocity);
  const Triple<double> moved = rounded(state.position - precise(body.position));
  for (const Triple<double>& point : shape.points) {
    const Triple<double> arm = rotate(now, point);
    points.add(centre + arm, velocity + cross(spin, arm), moved + arm - rotate(start, point));
  }
}

/// Cells that are points or triangles come last, and are left unstrained.
struct CellFields {
  explicit CellFields(std::size_t cells)
      : strain{"strain", 6, std::vector<double>(6 * cells)},
        stress{"stress", 6, std::vector<double>(6 * cells)},
        equivalent{"von_mises", 1, std::vector<double>(cells)},
        volume_ratio{"volume_ratio", 1, std::vector<double>(cells, 1)} {}

  void add(std::span<const Deformation> samples, const Moduli& moduli) {
    const double share = 1 / static_cast<double>(samples.size());
    SymmetricTensor cauchy{};
    volume_ratio.values[filled] = 0;
    for (const Deformation& sample : samples) {
      const SymmetricTensor green = sample.strain();
      const SymmetricTensor own = sample.stress(moduli);
      for (std::size_t i = 0; i < cauchy.size(); ++i) {
        strain.values[6 * filled + i] += share * green[i];
        cauchy[i] += share * own[i];
      }
      volume_ratio.values[filled] += share * sample.volume_ratio();
    }
    std::copy_n(cauchy.data(), 6, &stress.values[6 * filled]);
    equivalent.values[filled] = von_mises(cauchy);
    ++filled;
  }

  Field strain;
  Field stress;
  Field equivalent;
  Field volume_ratio;
  std::size_t filled = 0;
};

}  // namespace

// Parts are numbered in the order of the points.
VtkScene::VtkScene(const Scene& scene, bool draws_contact)
    : scene_(scene), draws_contact_(draws_contact) {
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
  if (draws_contact) shapes_ = drawn_shapes(scene);
  for (const DrawnShape& shape : shapes_) {
    for (const Triangle& triangle : shape.triangles) grid_.add_cell(triangle, first_point);
    parts_.values.resize(parts_.values.size() + shape.triangles.size(),
                         static_cast<double>(shape.part));
    first_point += shape.points.size();
  }
}

void VtkScene::write(reports::OutputFile file, const Frame& frame, const Extras& extras) const {
  PointFields points;
  const auto contacts = std::span(frame.contacts).first(draws_contact_ ? frame.contacts.size() : 0);
  CellFields cells(parts_.values.size() + contacts.size());
  for (std::size_t d = 0; d < gauges_.size(); ++d) {
    const Deformable& body = scene_.deformables[d];
    const StrainGauge::Displacements moved = gauges_[d].displacements(frame.particles[d]);
    for (std::size_t i = 0; i < moved.size(); ++i) points.add(frame.particles[d][i], moved[i], 0);
    const Moduli moduli(body);
    const std::size_t count = body.mesh.tetrahedra.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (extras.deformations.empty()) {
        cells.add(std::array{gauges_[d].deformation(i, moved)}, moduli);
      } else {
        const std::span samples(extras.deformations[d]);
        cells.add(samples.subspan(i * samples.size() / count, samples.size() / count), moduli);
      }
    }
  }
  for (std::size_t i = kWorld + 1; i < frame.bodies.size(); ++i) {
    const Body& body = scene_.bodies[i];
    const BodyState& state = frame.bodies[i];
    points.add({state.position, state.velocity}, rounded(state.position - precise(body.position)),
               body.radius.value_or(0).to_double());
  }
  for (const DrawnShape& shape : shapes_) add_shape(shape, scene_, frame, points);

  VtuFile grid = grid_;
  Field parts = parts_;
  Field force{"contact_force", 3, std::vector<double>(points.position.values.size())};
  for (const ContactState& contact : contacts) {
    grid.add_cell(std::array<std::uint32_t, 1>{}, points.radius.values.size());
    parts.values.push_back(-1);
    points.add(rounded(contact.point), rounded(contact.velocity), {});
    PointFields::append(force, rounded(contact.force));
  }

  std::vector<const Field*> on_points{&points.velocity, &points.displacement, &points.radius};
  if (draws_contact_) on_points.push_back(&force);
  for (const Field& field : extras.on_points) on_points.push_back(&field);
  grid.write(file, points.position, on_points,
             {&cells.strain, &cells.stress, &cells.equivalent, &cells.volume_ratio, &parts});
}

}  // namespace validation
