#pragma once

#include "cases/suite.hpp"

namespace validation {

// Each is one file of this folder.

Family any_solver_cases();
Family single_spring_cases();
Family swinging_cases();
Family stiff_spring_cases();
Family critical_damping_cases();
Family substep_cases();
Family deformable_cases();
Family uniform_strain_cases();
Family elastic_bar_cases();
Family hertz_cases();
Family hard_mesh_cases();
Family statics_cases();
Family collider_cases();
Family surface_contact_cases();
Family invariant_cases();
Family arithmetic_cases();
Family published_cases();
Family clamp_law_cases();
Family clamp_mode_cases();
Family clamp_damper_cases();
Family clamp_stability_cases();
Family clamp_sample_cases();
Family hard_row_cases();
Family one_sided_row_cases();
Family spring_row_cases();
Family linked_row_cases();
Family hinge_cases();
Family whole_turn_cases();
Family own_row_cases();
Family spring_model_cases();
Family spring_coefficient_cases();
Family sdirk2_cases();
Family sdirk2_stiff_cases();
Family rk4_cases();
Family rk4_limit_cases();
Family radau_cases();
Family radau_method_cases();
Family radau_row_cases();
Family radau_stiff_cases();
Family joint_kind_cases();
Family joint_drive_cases();
Family forced_cases();
Family benchmark_cases();
Family lasting_motion_cases();
Family real_material_cases();
Family soft_motion_cases();
Family rigid_contact_cases();
Family stack_cases();
Family contact_invariant_cases();
Family soft_impact_cases();
Family soft_rest_cases();
Family soft_pair_cases();

}  // namespace validation
