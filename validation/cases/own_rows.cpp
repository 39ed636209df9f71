// Families `rows` and `spring-models`: what the library offers and a scene cannot say.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "hooke/world.hpp"
#include "solvers/fixed_execution.hpp"

namespace validation {
namespace {

using hooke::ConstraintRow;
using hooke::Fix128;
using hooke::SpringModel;

constexpr const char* kLibraryOnly = "this is about the library's own interface";
const Bound kExact{.basis = "exact: every number here is a short binary fraction",
                   .kind = Kind::behaviour};

Precise value_of(Fix128 x) { return Precise::from_fixed(x.whole(), x.fraction()); }

/// A user's joint: one row on the height of body 0.
class Lift : public hooke::RowJoint {
 public:
  explicit Lift(const ConstraintRow& response) : response_(response) {}

  [[nodiscard]] std::size_t row_count() const override { return 1; }
  void write_rows(const hooke::Pose& pose0, const hooke::Pose& pose1,
                  std::span<ConstraintRow> rows) const override {
    rows[0] = response_;
    rows[0].linear0 = rows[0].linear1 = {0, 1, 0};
    rows[0].geometric_error = pose0.position.y - pose1.position.y;
  }

 private:
  ConstraintRow response_;
};

/// Of 2 kg that starts 64 m below its target, after 1/8 s.
Precise speed_under(const ConstraintRow& response, int substeps) {
  hooke::World world({.substeps = substeps, .execution = fixed_execution()});
  const std::size_t ground = world.add_body({.kind = hooke::BodyKind::fixed});
  const std::size_t load = world.add_body({.mass = 2, .position = {0, -64, 0}});
  world.add_joint(load, ground, std::make_shared<Lift>(response));
  world.step({1, 8});
  return value_of(world.body(load).velocity.y);
}

void limits(Study& study) {
  study.require_fixed(kLibraryOnly);
  for (const int substeps : {1, 4}) {
    study.near({fmt::format("impulse-at-{}", substeps), "An impulse limit holds for each substep."},
               speed_under({.max_impulse = 3, .keep_bias = true}, substeps), 1.5 * substeps,
               kExact.times(1, "m/s"));
    study.near({fmt::format("force-at-{}", substeps), "A force limit gives F t/m at any substeps."},
               speed_under({.max_force = 16, .keep_bias = true}, substeps), 1,
               kExact.times(1, "m/s"));
  }
}

void coefficients(Study& study) {
  study.require_fixed(kLibraryOnly);
  const Fix128 h = Fix128(1) / 8;
  const auto gives = [&](const Claim& claim, SpringModel model,
                         const hooke::SpringCoefficients& expected) {
    study.holds(claim, combine_coefficients(model, h, 64, 24) == expected, kExact.basis);
  };
  gives({"velocity-based", "VelocityBased gives k/h, c, 1, true."}, SpringModel::VelocityBased,
        {512, 24, 1, true});
  gives({"acceleration-based", "AccelerationBased gives k h, c h, 1, true."},
        SpringModel::AccelerationBased, {8, 3, 1, true});
  gives({"force-based", "ForceBased gives k h, c h, k h² + c h, false."}, SpringModel::ForceBased,
        {8, 3, 4, false});
  gives({"disabled", "Disabled gives 0, 0, 0, false."}, SpringModel::Disabled, {0, 0, 0, false});
  study.near({"idle", "With no stiffness and no damping, gamma is 0."},
             value_of(combine_coefficients(SpringModel::VelocityBased, h, 0, 0).gamma), 0, kExact);
  study.near({"default", "A row that names no model is VelocityBased: Δv = k/h · pos_err."},
             speed_under({.response = hooke::RowResponse::spring_model, .stiffness = 1}, 1), 512,
             kExact.times(1, "m/s"));
}

}  // namespace

Family own_row_cases() {
  return {{"own-joint", "A joint of a user's own keeps to its impulse and force limits.", limits,
           citation::kRows}};
}

Family spring_coefficient_cases() {
  return {{"coefficients", "Each model's coefficients, and the default model.", coefficients,
           citation::kRows}};
}

}  // namespace validation
