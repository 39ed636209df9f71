reference_includes = include_directories('.')

reference_lib = static_library('reference',
  'exact/chain.cpp',
  'exact/closed_form.cpp',
  'exact/elliptic.cpp',
  'exact/free_rotation.cpp',
  'exact/integration.cpp',
  'exact/oscillator.cpp',
  'exact/pendulum.cpp',
  'exact/solution.cpp',
  'solver/in_double.cpp',
  'solver/in_float.cpp',
  'solver/in_real50.cpp',
  cpp_args: coverage_args,
  include_directories: reference_includes,
  dependencies: boost_dep)
reference_dep = declare_dependency(
  link_with: reference_lib, include_directories: reference_includes, dependencies: boost_dep)

# The tests spend their time in the library, so optimising them would only slow the build.
reference_tests = executable('reference_tests',
  'tests/closed_forms_test.cpp',
  'tests/deformables_test.cpp',
  'tests/higher_order_test.cpp',
  'tests/joints_test.cpp',
  'tests/model_test.cpp',
  'tests/solution_test.cpp',
  'tests/springs_test.cpp',
  cpp_args: coverage_args,
  dependencies: [reference_dep, gtest_dep, threads_dep],
  override_options: ['optimization=0'])
test('reference', reference_tests, protocol: 'gtest')
