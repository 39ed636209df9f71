test_environment = {
  'HOOKE_PROGRAM': hooke_program.full_path(),
  'HOOKE_SOURCE': meson.project_source_root(),
}

suite_tests = executable('suite_tests', 'suite_test.cpp',
  override_options: quick_build,
  dependencies: [verdicts_dep, cases_dep, gtest_alone_dep])
test('suite', suite_tests, protocol: 'gtest', env: test_environment, timeout: 600, priority: 2)

conformance_tests = executable('conformance_tests', 'conformance_test.cpp',
  override_options: quick_build,
  dependencies: [conformance_dep, gtest_dep])
test('conformance', conformance_tests, protocol: 'gtest', env: test_environment, timeout: 600)

validation_tests = executable('validation_tests',
  'adams_test.cpp',
  'analysis_test.cpp',
  'audit_fit_test.cpp',
  'audit_integrator_test.cpp',
  'audit_test.cpp',
  'audit_trial_test.cpp',
  'calculix_test.cpp',
  'clamps_test.cpp',
  'compare_test.cpp',
  'contact_commands_test.cpp',
  'exec_test.cpp',
  'execution_test.cpp',
  'joints_test.cpp',
  'judging_test.cpp',
  'mesh_files_test.cpp',
  'methods_test.cpp',
  'program.cpp',
  'report_test.cpp',
  'simulate_test.cpp',
  'sweep_test.cpp',
  'sweeping_test.cpp',
  'soft_loads_test.cpp',
  'soft_test.cpp',
  'statics_test.cpp',
  'statics_command_test.cpp',
  'validate_test.cpp',
  'rows_test.cpp',
  link_with: calculix_lib,
  override_options: quick_build,
  dependencies: [cli_dep, gtest_dep, json_dep])
test('validation', validation_tests, protocol: 'gtest', env: test_environment, depends: hooke_program,
  timeout: 900, priority: 1)

resume_tests = executable('resume_tests', 'difference_test.cpp', 'program.cpp', 'resume_test.cpp',
  override_options: quick_build,
  dependencies: [cli_dep, hooke_private_dep, gtest_dep, json_dep])
test('resume', resume_tests, protocol: 'gtest', env: test_environment, depends: hooke_program,
  timeout: 300)

sturdiness_tests = executable('sturdiness_tests',
  'child.cpp',
  'limits_test.cpp',
  'program.cpp',
  'saved_files_test.cpp',
  'writing_test.cpp',
  override_options: quick_build,
  dependencies: [formats_dep, hooke_dep, reports_dep, gtest_dep, json_dep])
test('sturdiness', sturdiness_tests, protocol: 'gtest', env: test_environment,
  depends: hooke_program, timeout: 900)

npm_tests = executable('npm_tests', 'npm_test.cpp', 'program.cpp',
  override_options: quick_build,
  dependencies: [gtest_dep, json_dep, fmt_dep], include_directories: validation_includes)
test('npm', npm_tests, protocol: 'gtest', env: test_environment, depends: hooke_program, timeout: 900)

scoreboard_tests = executable('scoreboard_tests', 'program.cpp', 'scoreboard_test.cpp',
  override_options: quick_build,
  dependencies: [commands_dep, gtest_dep])
test('scoreboard', scoreboard_tests, protocol: 'gtest', env: test_environment, depends: hooke_program,
  timeout: 300)

stepper_tests = executable('stepper_tests', 'contact_twin_test.cpp', 'reference_step_test.cpp',
  override_options: quick_build,
  dependencies: [solvers_dep, gtest_dep])
test('stepper', stepper_tests, protocol: 'gtest')

large_scene_tests = executable('large_scene_tests', 'large_scenes_test.cpp',
  override_options: quick_build,
  dependencies: [verdicts_dep, gtest_dep])
test('large scenes', large_scene_tests, protocol: 'gtest', timeout: 120)

property_tests = executable('property_tests', 'properties_test.cpp',
  override_options: quick_build,
  dependencies: [checks_dep, gtest_dep, cpp.find_library('rapidcheck')])
test('properties', property_tests, protocol: 'gtest', env: {'RC_PARAMS': 'seed=1 max_success=50'},
  timeout: 300)

verdict_tests = executable('verdict_tests', 'contact_verdict_test.cpp', 'known_mechanisms.cpp',
  'known_scenes.cpp', 'verdict_property_test.cpp', 'verdict_test.cpp',
  cpp_args: '-DHOOKE_TEST_SCENES="@0@/scenes"'.format(meson.current_source_dir()),
  override_options: quick_build,
  dependencies: [verdicts_dep, gtest_dep])
test('verdicts', verdict_tests, protocol: 'gtest', timeout: 3000, priority: 1)

if not meson.is_subproject()
  subdir('outside')
  subdir('released')
endif

engine_tests = executable('engine_tests', 'engine_mechanisms_test.cpp', 'engine_soft_test.cpp',
  'engines_test.cpp', 'porting_test.cpp', 'program.cpp',
  cpp_args: engine_flags,
  override_options: quick_build,
  dependencies: [cli_dep, engine_deps, gtest_dep, json_dep])
test('engines', engine_tests, protocol: 'gtest', env: test_environment, depends: hooke_program,
  timeout: 600)

import_tests = executable('import_tests', 'import_motion_test.cpp', 'import_test.cpp', 'program.cpp',
  cpp_args: engine_flags,
  override_options: quick_build,
  dependencies: [robot_dep, own_solvers_dep, mujoco_dep, gtest_dep, json_dep])
test('import', import_tests, protocol: 'gtest', env: test_environment, depends: hooke_program,
  timeout: 300)
