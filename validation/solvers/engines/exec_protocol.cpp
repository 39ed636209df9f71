#include "solvers/engines/exec_protocol.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "formats/csv/reader.hpp"
#include "scene/names.hpp"
#include "solvers/engines/process.hpp"

namespace validation {
namespace {

constexpr std::string_view kRefusal = "unsupported:";

constexpr std::array kQuantities{"x",  "y",  "z",  "vx", "vy", "vz", "qw",
                                 "qx", "qy", "qz", "wx", "wy", "wz"};

std::size_t column_count(const Body& body) {
  return body.turns() ? kQuantities.size() : body.moves() ? 6 : 0;
}

double number_in(const csv::Reader& reply, std::size_t column) {
  const std::string cell(reply.cell(column));
  char* end = nullptr;
  const double value = std::strtod(cell.c_str(), &end);
  if (!cell.empty() && end == cell.c_str() + cell.size()) return value;
  throw reply.error(
      fmt::format("{} is {}, not a number", reply.columns()[column], in_quotes(cell)));
}

Rotation<double> unit_quaternion(const double* q, const csv::Reader& reply) {
  const double size = std::hypot(std::hypot(q[0], q[1]), std::hypot(q[2], q[3]));
  if (std::abs(size - 1) > 0.01)
    throw reply.error(fmt::format("an orientation has length {:.3g}, not 1", size));
  return {q[0] / size, q[1] / size, q[2] / size, q[3] / size};
}

/// `values` are in the order of reply_columns(), after the time.
std::vector<RigidState> states_of(const double* values, const Scene& scene, const RigidScene& rigid,
                                  const csv::Reader& reply) {
  std::vector<RigidState> states;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    RigidState& state = states.emplace_back(rigid.bodies[i].start);
    if (scene.bodies[i].moves()) {
      state.position = {values[0], values[1], values[2]};
      state.velocity = {values[3], values[4], values[5]};
    }
    if (scene.bodies[i].turns()) {
      state.orientation = unit_quaternion(values + 6, reply);
      state.angular_velocity = {values[10], values[11], values[12]};
    }
    values += column_count(scene.bodies[i]);
  }
  return states;
}

}  // namespace

std::vector<std::string> reply_columns(const Scene& scene) {
  std::vector<std::string> names{"t"};
  for (const Body& body : scene.bodies) {
    for (std::size_t i = 0; i < column_count(body); ++i)
      names.push_back(body.name + "." + kQuantities[i]);
  }
  return names;
}

std::vector<std::vector<RigidState>> read_reply(std::string text, const Scene& scene,
                                                const RigidScene& rigid) try {
  csv::Reader reply(InputStream("its output", text), csv::Dialect::plain);
  if (!reply.next_line()) throw ProgramFailure("wrote no trajectory");
  if (const std::string_view first = csv::trimmed(reply.line().text); first.starts_with(kRefusal))
    throw Unsupported(printable(csv::trimmed(first.substr(kRefusal.size(), 300))));
  reply.read_header(',');
  std::vector<std::size_t> columns;
  for (const std::string& name : reply_columns(scene)) columns.push_back(reply.column(name));

  const double dt = scene.solver.dt.to_double();
  std::vector<std::vector<RigidState>> frames;
  std::vector<double> values(columns.size());
  while (reply.next_row()) {
    for (std::size_t i = 0; i < columns.size(); ++i) values[i] = number_in(reply, columns[i]);
    const double time = static_cast<double>(frames.size()) * dt;
    if (!(std::abs(values[0] - time) < dt / 2)) {
      throw reply.error(
          fmt::format("t is {}, and frame {} is at {:.6g} s", values[0], frames.size(), time));
    }
    frames.push_back(states_of(values.data() + 1, scene, rigid, reply));
  }
  if (static_cast<std::int64_t>(frames.size()) != scene.solver.frames() + 1) {
    throw ProgramFailure(fmt::format("wrote {} rows, where t = 0 and {} frames make {}",
                                     frames.size(), scene.solver.frames(),
                                     scene.solver.frames() + 1));
  }
  return frames;
} catch (const csv::LineError& error) {
  throw ProgramFailure(fmt::format("line {} of its output: {}", error.line, error.cause));
} catch (const InputError& error) {
  throw ProgramFailure(error.what());
}

}  // namespace validation
