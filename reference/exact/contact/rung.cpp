#include "exact/contact/rung.hpp"

#include <algorithm>
#include <cmath>

#include "laws/world.hpp"
#include "methods/simulation.hpp"

namespace reference {
namespace {

void nudge(Model<double>& model, double seed, double duration) {
  const double pace = extent_of(model, World<double>(model).state(0)) / std::max(duration, 1.0);
  const auto change = [&](Vector<double>& velocity) {
    const double size = 0x1p-48 * (norm(velocity) + pace);
    for (std::size_t i = 0; i < 3; ++i) velocity[i] += size * std::sin(square(++seed));
  };
  for (Body<double>& body : model.bodies) {
    if (body.kind == BodyKind::dynamic) change(body.velocity);
  }
  for (Deformable<double>& mesh : model.deformables) {
    for (Particle<double>& particle : mesh.particles) {
      if (!particle.pinned) change(particle.velocity);
    }
  }
}

void set_scheme(Model<double>& model, bool is_explicit, double substeps) {
  Settings<double>& settings = model.settings;
  settings.substeps = static_cast<int>(substeps);
  settings.method = is_explicit ? Method::explicit_forces : Method::radau;
  settings.stages = 3;
  settings.iterations = 6;
  settings.velocity_iterations = 2;
  const auto place = [&](auto& kick) {
    kick.substep =
        static_cast<std::int64_t>(std::floor(kick.time * substeps / settings.dt + 0x1p-20));
  };
  std::ranges::for_each(model.kicks, place);
  std::ranges::for_each(model.soft_kicks, place);
}

bool is_finite(const State<double>& state) {
  double sum = 0;
  for (const BodyState<double>& body : state.bodies)
    sum += squared_norm(body.velocity) + squared_norm(body.angular_velocity);
  for (const auto& mesh : state.particles) {
    for (const ParticleState<double>& particle : mesh) sum += squared_norm(particle.velocity);
  }
  return std::isfinite(sum);
}

/// Of a substep in which a deformable's faces and edges are searched, beyond its other work.
double search_work(const Model<double>& model) {
  double faces = 0;
  for (const Deformable<double>& mesh : model.deformables) {
    if (mesh.contact == ContactMode::surface)
      faces += std::min(7 * std::pow(static_cast<double>(mesh.tetrahedra.size()), 2.0 / 3) + 4,
                        2.0 * static_cast<double>(mesh.particles.size()));
  }
  return faces * (model.deformables.size() > 1 ? 12 : 4);
}

}  // namespace

Rung::Rung(Model<double> model, const LadderPlan& plan, const Request& request)
    : substeps(request.substeps),
      event_length(plan.is_explicit() ? 0 : request.scrutiny.event_length) {
  set_scheme(model, plan.is_explicit(), substeps);
  nudge(model, substeps, static_cast<double>(request.frames) * model.settings.dt);
  Scrutiny scrutiny = request.scrutiny;
  scrutiny.keeps_times = true;
  scrutiny.keeps_ringing = true;
  Simulation<double> simulation(model, scrutiny);
  states.push_back(simulation.state());
  const double searching = search_work(model);
  double swept = 0;
  try {
    while (std::ssize(states) <= request.frames && end == End::complete) {
      simulation.step();
      const std::int64_t before = survey().contacts;
      State<double>& state = states.emplace_back(simulation.state());
      state.events = state.halvings = {};
      const auto found = static_cast<double>(survey().contacts - before);
      swept += substeps * plan.substep_work() + 10 * found + std::min(found, substeps) * searching;
      work = plan.is_explicit() ? static_cast<std::int64_t>(swept) : survey().work;
      if (state.passed) trouble = "something passed through another";
      if (!is_finite(state)) trouble = "the motion left all bounds";
      if (!trouble.empty()) end = End::broken;
      if (work > scrutiny.most_work && state.frame < request.frames) end = End::out_of_work;
      if (request.stops_at_touch && survey().has_touched) end = End::touched;
    }
  } catch (const OutOfWork&) {
    end = End::out_of_work;
    work = scrutiny.most_work;
  } catch (const NoConvergence&) {
    end = End::broken;
    trouble = "its contacts and joints had no solution";
    work += scrutiny.most_work / 16;
  }
}

double extent_of(const Model<double>& model, const State<double>& state) {
  double extent = 0;
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    if (model.bodies[i].kind == BodyKind::dynamic)
      extent = std::max(extent, norm(state.bodies[i].position));
  }
  for (const auto& mesh : state.particles) {
    for (const ParticleState<double>& particle : mesh)
      extent = std::max(extent, norm(particle.position));
  }
  return extent > 0 ? extent : 1;
}

}  // namespace reference
