#include "checks/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "checks/picture.hpp"

namespace validation {
namespace {

constexpr int kFixedPointBits = 127;  // and one for the sign

/// Up to and including the highest that is set.
int significant_bits(const Precise& size, const Arithmetic& arithmetic) {
  const double steps = size.to_double() / arithmetic.step;
  const int bits = std::ilogb(steps) + 1;
  // Rounding to a double may have carried it up to a power of two.
  return size < std::ldexp(arithmetic.step, bits - 1) ? bits - 1 : bits;
}

Precise largest_part(const PreciseVector& v) { return max(abs(v.x), max(abs(v.y), abs(v.z))); }

void count_bits(const Run& run, const Arithmetic& arithmetic,
                std::optional<reports::Headroom>& headroom) {
  const auto count = [&](const std::string& name, const char* quantity, const auto& size_in) {
    const Precise peak = highest(run.each(size_in));
    if (!(peak > 0)) return;
    const int bits = significant_bits(peak, arithmetic);
    const std::string what = fmt::format("{} of {}", quantity, name);
    if (!headroom) headroom = {kFixedPointBits, bits, bits, what, what};
    if (bits > headroom->most) std::tie(headroom->most, headroom->most_in) = std::tie(bits, what);
    if (bits < headroom->fewest)
      std::tie(headroom->fewest, headroom->fewest_in) = std::tie(bits, what);
  };
  for (std::size_t i = 0; i < run.scene->bodies.size(); ++i) {
    const auto of_body = [i](PreciseVector BodyState::*member) {
      return [=](const Frame& frame) { return largest_part(frame.bodies[i].*member); };
    };
    const std::string& name = run.scene->bodies[i].name;
    count(name, "position", of_body(&BodyState::position));
    count(name, "velocity", of_body(&BodyState::velocity));
    count(name, "angular velocity", of_body(&BodyState::angular_velocity));
  }
  for (std::size_t i = 0; i < run.scene->deformables.size(); ++i) {
    const auto of_particles = [i](PreciseVector ParticleState::*member) {
      return [=](const Frame& frame) {
        Precise size;
        for (const ParticleState& particle : frame.particles[i])
          size = max(size, largest_part(particle.*member));
        return size;
      };
    };
    count(run.scene->deformables[i].name, "position", of_particles(&ParticleState::position));
    count(run.scene->deformables[i].name, "velocity", of_particles(&ParticleState::velocity));
  }
}

}  // namespace

void CaseFigures::add(const Run& run, const Solver& solver) {
  if (&solver == &kFixedSolver) count_bits(run, solver.arithmetic, headroom_);
  std::size_t tetrahedra = 0;
  for (const Deformable& body : run.scene->deformables) tetrahedra += body.mesh.tetrahedra.size();
  if (tetrahedra <= tetrahedra_pictured_) return;
  tetrahedra_pictured_ = tetrahedra;
  picture_ = picture_of(run);
}

void CaseFigures::move_into(reports::Case& description) {
  description.headroom = std::move(headroom_);
  if (picture_) description.pictures.push_back(std::move(*picture_));
}

void plot_motion(Findings& findings, const Run& run, const std::string& name,
                 const Trajectory* best, const std::string& best_name) {
  const Column* widest = widest_coordinate(run);
  if (widest == nullptr) return;
  const auto line = [&](const std::string& label, const Trajectory& trajectory) {
    Samples times;
    Samples values;
    for (const Frame& frame : trajectory.frames) {
      times.push_back(frame.time);
      values.push_back(widest->value(frame));
    }
    return series(label, times, values);
  };
  reports::Plot plot{.title = "The coordinate that moves the most",
                     .x_label = "time (s)",
                     .y_label = widest->name + " (m)",
                     .series = {line(name, run)}};
  if (best != nullptr) plot.series.push_back(as_guide(line(best_name, *best)));
  std::vector<reports::Plot>& plots = findings.description().plots;
  plots.insert(plots.begin(), std::move(plot));
}

void plot_error(Findings& findings, const std::string& label, const std::vector<Gap>& errors,
                const std::string& title) {
  std::vector<reports::Plot>& plots = findings.description().plots;
  auto plot = std::find_if(plots.begin(), plots.end(),
                           [&](const reports::Plot& known) { return known.title == title; });
  if (plot == plots.end())
    plot = plots.insert(
        plot, {.title = title, .x_label = "time (s)", .y_label = "error (m)", .log_y = true});
  plot->series.push_back(series(label, errors));
}

}  // namespace validation
