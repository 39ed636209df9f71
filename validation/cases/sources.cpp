#include "cases/sources.hpp"

#include "checks/filter.hpp"

namespace validation {
namespace {

struct Entry {
  Filter cases;
  const char* source;
};

// The first that matches is used.
const Entry kSources[] = {
    {{{"*/standard-spring"}},
     "The errors of the integrator on the damped oscillator, as tabulated figures."},
    {{{"*/recurrence", "sdirk2/stiff", "sdirk2/breaking", "rk4/breaking", "rk4/limit"}},
     "The method's stability function, applied to m x″ + c x′ + k x = f."},
    {{{"sdirk2/heavy-chain", "sdirk2/*-networks", "sdirk2/stiff-clamps", "sdirk2/fast-spin",
       "rk4/advice"}},
     "A passive system gains no energy."},
    {{{"any-solver"}}, "Newton's and Euler's laws, with Hooke's for each spring."},
    {{{"oscillation/pendulum"}}, "The period of a pendulum."},
    {{{"oscillation/chain"}}, "The normal modes of a uniform chain."},
    {{{"oscillation/free-tumbling"}}, "Euler's equations for a free rigid body."},
    {{{"oscillation/stiff*", "oscillation/hub", "oscillation/random-networks"}},
     "A passive system gains no energy."},
    {{{"oscillation/symmetric", "substeps/equal-h", "substeps/iterations"}},
     "Another run, which the equations of docs/reference/method.md say must agree."},
    {{{"oscillation/zeta-*", "oscillation/reduced-mass", "oscillation/several-frequencies",
       "oscillation/moving-anchor", "oscillation/sag", "oscillation/no-orbit", "critical-damping",
       "substeps/convergence"}},
     "The closed form of m x″ + c x′ + k x = f, and of backward Euler's recurrence for it."},
    {{{"oscillation", "substeps/hanging"}},
     "Newton's and Euler's laws, with Hooke's for each spring."},
    {{{"deformable/particle-rule", "contact/triangle", "contact/plane", "contact/sphere",
       "contact/box", "contact/capsule"}},
     "The contact rule of docs/reference/method.md, worked out for each arrangement."},
    {{{"deformable/inelastic", "deformable/two-way", "invariants/momentum"}},
     "Conservation of momentum."},
    {{{"contact/friction", "contact/slope-*"}}, "Coulomb's law of friction."},
    {{{"continuum/stress-*"}},
     "The stress of the stable Neo-Hookean material (Smith, de Goes and Kim 2018)."},
    {{{"continuum/tensile-*"}}, "Hooke's law for a bar in uniform tension."},
    {{{"continuum/*bar*", "continuum/cube-on-floor"}},
     "The one-dimensional theory of an elastic bar."},
    {{{"continuum/hertz"}},
     "Hertz's theory of contact (Johnson 1985, Contact Mechanics, section 4.2)."},
    {{{"invariants"}}, "The same scene moved or mirrored, which the laws cannot tell apart."},
    {{{"arithmetic"}}, "Exact arithmetic on integers and fractions."},
    {{{"published/spring-pendulum", "sdirk2/stiff-pendulum"}},
     "The answer at t = 10 s in the driver of Cash's MEBDF integrator."},
    {{{"sdirk2", "rk4"}},
     "Newton's and Euler's laws, with the force law of docs/reference/method.md."},
    {{{"clamps/sideways", "clamps/rocking", "clamps/two-modes", "clamps/buckling"}},
     "The clamp's law in docs/reference/clamps.md, linearised about its rest pose."},
    {{{"clamps"}}, "The clamp's law and its methods, in docs/reference/clamps.md."},
    {{{"rows", "spring-models"}},
     "Newton's laws, and the equations for rows in docs/reference/method.md."},
};

}  // namespace

std::string source_for(std::string_view case_id) {
  for (const Entry& entry : kSources) {
    if (entry.cases.selects(case_id)) return entry.source;
  }
  return "Theory: the formula or rule that each claim states.";
}

}  // namespace validation
