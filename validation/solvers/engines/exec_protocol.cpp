// The CSV that an outside program writes.

#include "solvers/engines/exec_protocol.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "formats/csv/reader.hpp"
#include "scene/names.hpp"
#include "scene/regions.hpp"
#include "solvers/engines/process.hpp"

namespace validation {
namespace {

constexpr std::string_view kRefusal = "unsupported:";
constexpr std::size_t kLongestRemark = 300;
constexpr std::size_t kMostRemarks = 64;  // of each kind

double number_in(const csv::Reader& reply, std::size_t column) {
  const std::string cell(reply.cell(column));
  char* end = nullptr;
  const double value = std::strtod(cell.c_str(), &end);
  if (!cell.empty() && end == cell.c_str() + cell.size()) return value;
  throw reply.error(
      fmt::format("{} is {}, not a number", reply.columns()[column], in_quotes(cell)));
}

double seconds_in(const std::string& text) {
  constexpr double kMostSeconds = 1e9;
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (!text.empty() && *end == '\0' && seconds >= 0 && seconds <= kMostSeconds) return seconds;
  throw ProgramFailure(
      fmt::format("'# seconds:' takes a number from 0 to 1e9, and not {}", in_quotes(text)));
}

double quaternion_size(const double* q) {
  return std::hypot(std::hypot(q[0], q[1]), std::hypot(q[2], q[3]));
}

// A mesh has thousands of columns, too many to search for one by one.
std::vector<std::size_t> places_of(const std::vector<std::string>& names,
                                   const csv::Reader& reply) {
  std::multimap<std::string_view, std::size_t> header;
  for (std::size_t i = 0; i < reply.columns().size(); ++i) header.emplace(reply.columns()[i], i);
  std::vector<std::size_t> places;
  places.reserve(names.size());
  for (const std::string& name : names)
    places.push_back(header.count(name) == 1 ? header.find(name)->second : reply.column(name));
  return places;
}

/// Takes the values of a row in turn, after the time.
class RowReader {
 public:
  explicit RowReader(std::span<const double> row) : next_(row.data() + 1) {}

  double number() { return *next_++; }
  Vec vec() { return {number(), number(), number()}; }
  PreciseVector vector() { return {number(), number(), number()}; }
  Rotation<double> orientation() {
    const double size = quaternion_size(next_);
    return {number() / size, number() / size, number() / size, number() / size};
  }

 private:
  const double* next_;
};

void read_reactions(RowReader& row, const Scene& scene, Frame& frame) {
  frame.joints.resize(scene.joints.size());
  for (std::size_t i = 0; i < scene.joints.size(); ++i) {
    const Joint& joint = scene.joints[i];
    if (joint.name.empty()) continue;
    JointState& state = frame.joints[i];
    state.reaction_force = row.vector();
    state.reaction_torque = row.vector();
    if (!joint.is_hinge_table()) continue;
    const PreciseVector axis = rotate(frame.bodies[joint.body_a].orientation, precise(joint.axis));
    state.force = norm(state.reaction_force);
    state.torque = dot(state.reaction_torque, axis) / norm(axis);
  }
  for (const ListedPin& listed : listed_pins(scene))
    frame.pins.push_back(listed.pin->name.empty() ? PinState()
                                                  : PinState{row.vector(), row.vector()});
}

void read_contact_forces(RowReader& row, const Scene& scene, Frame& frame) {
  for (const Body& body : scene.bodies)
    frame.body_contact_forces.push_back(body.has_shape() ? row.vector() : PreciseVector());
  frame.deformable_contact_forces.resize(scene.deformables.size());
  for (PreciseVector& force : frame.deformable_contact_forces) force = row.vector();
  for (const Collider& collider : scene.colliders)
    frame.collider_forces.emplace_back(collider.name.empty() ? 0 : row.number());
}

}  // namespace

std::vector<std::string> reply_columns(const Scene& scene, const Manifest& manifest) {
  std::vector<std::string> names{"t"};
  const auto add = [&](const std::string& name, std::initializer_list<const char*> quantities) {
    if (name.empty()) return;
    for (const char* quantity : quantities) names.push_back(fmt::format("{}.{}", name, quantity));
  };
  const auto motion = {"x", "y", "z", "vx", "vy", "vz"};
  for (const Body& body : scene.bodies) {
    if (body.moves()) add(body.name, motion);
    if (body.turns()) add(body.name, {"qw", "qx", "qy", "qz", "wx", "wy", "wz"});
  }
  for (const Deformable& body : scene.deformables) {
    for (std::size_t i = 0; i < body.mesh.nodes.size(); ++i)
      add(fmt::format("{}.{}", body.name, i), motion);
  }
  if (manifest.reports_reactions) {
    const auto reaction = {"fx", "fy", "fz", "tx", "ty", "tz"};
    for (const Joint& joint : scene.joints) add(joint.name, reaction);
    for (const ListedPin& listed : listed_pins(scene)) add(listed.pin->name, reaction);
  }
  if (manifest.reports_contact_forces && scene.contact) {
    for (const Body& body : scene.bodies) {
      if (body.has_shape()) add(body.name, {"cx", "cy", "cz"});
    }
    for (const Deformable& body : scene.deformables) add(body.name, {"cx", "cy", "cz"});
    for (const Collider& collider : scene.colliders) add(collider.name, {"force"});
  }
  return names;
}

Frame frame_of_row(std::span<const double> values, const Scene& scene, const RigidScene& rigid,
                   const Manifest& manifest) {
  RowReader row(values);
  std::vector<RigidState> states;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    RigidState& state = states.emplace_back(rigid.bodies[i].start);
    if (scene.bodies[i].moves()) {
      state.position = row.vec();
      state.velocity = row.vec();
    }
    if (scene.bodies[i].turns()) {
      state.orientation = row.orientation();
      state.angular_velocity = row.vec();
    }
  }
  Frame frame = frame_of(rigid, states, std::vector<std::optional<double>>(rigid.springs.size()));
  for (const Deformable& body : scene.deformables) {
    for (ParticleState& particle : frame.particles.emplace_back(body.mesh.nodes.size()))
      particle = {row.vector(), row.vector()};
  }
  if (manifest.reports_reactions) read_reactions(row, scene, frame);
  if (manifest.reports_contact_forces && scene.contact) read_contact_forces(row, scene, frame);
  return frame;
}

Remarks remarks_in(std::string_view reply) {
  Remarks remarks;
  for (std::size_t start = 0, end = 0; start < reply.size(); start = end + 1) {
    end = std::min(reply.find_first_of("\r\n", start), reply.size());
    const std::string_view line = reply.substr(start, end - start);
    if (!line.starts_with('#') || line.find(':') == std::string_view::npos) continue;
    const std::string_view kind = csv::trimmed(line.substr(1, line.find(':') - 1));
    const std::string text =
        printable(csv::trimmed(line.substr(line.find(':') + 1, kLongestRemark)));
    const std::size_t equals = text.find('=');
    if (kind == "version") remarks.version = text;
    if (kind == "seconds") remarks.seconds = seconds_in(text);
    if (kind == "limit" && remarks.limit.empty())
      remarks.limit = text.empty() ? "it does not say which" : text;
    if (kind == "warning" && remarks.warnings.size() < kMostRemarks)
      remarks.warnings.push_back(text);
    if (kind == "setting" && equals != std::string::npos &&
        remarks.settings.size() < kMostRemarks) {
      remarks.settings.emplace_back(csv::trimmed(std::string_view(text).substr(0, equals)),
                                    csv::trimmed(std::string_view(text).substr(equals + 1)));
    }
  }
  return remarks;
}

std::vector<std::vector<double>> read_reply(std::string text, const Scene& scene,
                                            const std::vector<std::string>& columns) try {
  csv::Reader reply(InputStream("its output", text), csv::Dialect::plain);
  if (!reply.next_line()) throw ProgramFailure("wrote no trajectory");
  if (const std::string_view first = csv::trimmed(reply.line().text); first.starts_with(kRefusal))
    throw Unsupported(printable(csv::trimmed(first.substr(kRefusal.size(), kLongestRemark))));
  reply.read_header(',');
  const std::vector<std::size_t> places = places_of(columns, reply);

  const double dt = scene.solver.dt.to_double();
  std::vector<std::vector<double>> rows;
  while (reply.next_row()) {
    const double time = static_cast<double>(rows.size()) * dt;
    std::vector<double>& values = rows.emplace_back(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) values[i] = number_in(reply, places[i]);
    if (!(std::abs(values[0] - time) < dt / 2)) {
      throw reply.error(
          fmt::format("t is {}, and frame {} is at {:.6g} s", values[0], rows.size() - 1, time));
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const double size = columns[i].ends_with(".qw") ? quaternion_size(&values[i]) : 1;
      if (std::abs(size - 1) > 0.01)
        throw reply.error(fmt::format("an orientation has length {:.3g}, not 1", size));
    }
  }
  if (static_cast<std::int64_t>(rows.size()) != scene.solver.frames() + 1) {
    throw ProgramFailure(fmt::format("wrote {} rows, where t = 0 and {} frames make {}",
                                     rows.size(), scene.solver.frames(),
                                     scene.solver.frames() + 1));
  }
  return rows;
} catch (const csv::LineError& error) {
  throw ProgramFailure(fmt::format("line {} of its output: {}", error.line, error.cause));
} catch (const InputError& error) {
  throw ProgramFailure(error.what());
}

}  // namespace validation
