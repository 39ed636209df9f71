radau_tests = executable('radau_tests',
  'limits_test.cpp',
  'mechanisms.cpp',
  'motion_test.cpp',
  'refusals_test.cpp',
  'solids_test.cpp',
  'sparse_test.cpp',
  cpp_args: coverage_args,
  include_directories: '..',
  override_options: ['optimization=0'],
  dependencies: [hooke_dep, hooke_private_dep, gtest_dep])
test('radau', radau_tests, protocol: 'gtest', timeout: 300)
