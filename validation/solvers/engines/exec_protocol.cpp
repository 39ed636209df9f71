#include "solvers/engines/exec_protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "scene/names.hpp"
#include "solvers/engines/process.hpp"

namespace validation {
namespace {

constexpr std::string_view kRefusal = "unsupported:";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr std::array kQuantities{"x",  "y",  "z",  "vx", "vy", "vz", "qw",
                                 "qx", "qy", "qz", "wx", "wy", "wz"};

std::size_t column_count(const Body& body) {
  return body.turns() ? kQuantities.size() : body.moves() ? 6 : 0;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kPadding = " \t\r\"";
  text.remove_prefix(std::min(text.find_first_not_of(kPadding), text.size()));
  return text.substr(0, text.find_last_not_of(kPadding) + 1);
}

/// The lines of a reply, without blank ones and comments.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  bool next() {
    while (!rest_.empty()) {
      const std::size_t end = std::min(rest_.find('\n'), rest_.size());
      line_ = trimmed(rest_.substr(0, end));
      rest_.remove_prefix(std::min(end + 1, rest_.size()));
      ++number_;
      if (!line_.empty() && !line_.starts_with('#')) return true;
    }
    return false;
  }

  [[nodiscard]] std::string_view text() const { return line_; }

  [[nodiscard]] std::vector<std::string_view> cells() const {
    std::vector<std::string_view> cells;
    for (std::size_t start = 0; start <= line_.size();) {
      const std::size_t end = std::min(line_.find(',', start), line_.size());
      cells.push_back(trimmed(line_.substr(start, end - start)));
      start = end + 1;
    }
    return cells;
  }

  [[nodiscard]] ProgramFailure failure(const std::string& cause) const {
    return ProgramFailure{fmt::format("line {} of its output: {}", number_, cause)};
  }

 private:
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
};

/// Picks the wanted columns out of each row.
class Header {
 public:
  Header(const Lines& lines, std::vector<std::string> wanted) : names_(std::move(wanted)) {
    const std::vector<std::string_view> cells = lines.cells();
    width_ = cells.size();
    for (const std::string& name : names_) {
      const auto found = std::find(cells.begin(), cells.end(), name);
      if (found == cells.end())
        throw lines.failure(fmt::format("no column '{}' in {}", name, in_quotes(lines.text())));
      if (std::find(found + 1, cells.end(), name) != cells.end())
        throw lines.failure(fmt::format("two columns are called '{}'", name));
      places_.push_back(static_cast<std::size_t>(found - cells.begin()));
    }
  }

  [[nodiscard]] std::vector<double> values(const Lines& lines) const {
    const std::vector<std::string_view> cells = lines.cells();
    if (cells.size() != width_)
      throw lines.failure(fmt::format("{} cells under a header of {}", cells.size(), width_));
    std::vector<double> values;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const std::string cell(cells[places_[i]]);
      char* end = nullptr;
      values.push_back(std::strtod(cell.c_str(), &end));
      if (cell.empty() || end != cell.c_str() + cell.size())
        throw lines.failure(fmt::format("{} is {}, not a number", names_[i], in_quotes(cell)));
    }
    return values;
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::size_t> places_;
  std::size_t width_ = 0;
};

Rotation<double> unit_quaternion(const double* q, const Lines& lines) {
  const double size = std::hypot(std::hypot(q[0], q[1]), std::hypot(q[2], q[3]));
  if (std::abs(size - 1) > 0.01)
    throw lines.failure(fmt::format("an orientation has length {:.3g}, not 1", size));
  return {q[0] / size, q[1] / size, q[2] / size, q[3] / size};
}

/// `values` are in the order of reply_columns(), after the time.
std::vector<RigidState> states_of(const double* values, const Scene& scene, const RigidScene& rigid,
                                  const Lines& lines) {
  std::vector<RigidState> states;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    RigidState& state = states.emplace_back(rigid.bodies[i].start);
    if (scene.bodies[i].moves()) {
      state.position = {values[0], values[1], values[2]};
      state.velocity = {values[3], values[4], values[5]};
    }
    if (scene.bodies[i].turns()) {
      state.orientation = unit_quaternion(values + 6, lines);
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

std::vector<std::vector<RigidState>> read_reply(std::string_view csv, const Scene& scene,
                                                const RigidScene& rigid) {
  if (csv.starts_with(kByteOrderMark)) csv.remove_prefix(kByteOrderMark.size());
  Lines lines(csv);
  if (!lines.next()) throw ProgramFailure("wrote no trajectory");
  if (lines.text().starts_with(kRefusal))
    throw Unsupported(printable(trimmed(lines.text().substr(kRefusal.size(), 300))));
  const Header header(lines, reply_columns(scene));

  const double dt = scene.solver.dt.to_double();
  std::vector<std::vector<RigidState>> frames;
  while (lines.next()) {
    const std::vector<double> values = header.values(lines);
    const double time = static_cast<double>(frames.size()) * dt;
    if (!(std::abs(values[0] - time) < dt / 2)) {
      throw lines.failure(
          fmt::format("t is {}, and frame {} is at {:.6g} s", values[0], frames.size(), time));
    }
    frames.push_back(states_of(values.data() + 1, scene, rigid, lines));
  }
  if (static_cast<std::int64_t>(frames.size()) != scene.solver.frames() + 1) {
    throw ProgramFailure(fmt::format("wrote {} rows, where t = 0 and {} frames make {}",
                                     frames.size(), scene.solver.frames(),
                                     scene.solver.frames() + 1));
  }
  return frames;
}

}  // namespace validation
