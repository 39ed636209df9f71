lib_tests = executable('lib_tests',
  'allocation_test.cpp',
  'busy_world.cpp',
  'c_bits_test.cpp',
  'c_contact_test.cpp',
  'c_errors_test.cpp',
  'collider_test.cpp',
  'colouring_test.cpp',
  'counted_heap.cpp',
  'curves_test.cpp',
  'deformable_test.cpp',
  'direction_test.cpp',
  'int128_test.cpp',
  'higher_order_test.cpp',
  'joints_test.cpp',
  'lanes_test.cpp',
  'mechanisms.cpp',
  'numbers_test.cpp',
  'piles.cpp',
  'refusals_test.cpp',
  'removal_test.cpp',
  'rows_test.cpp',
  'scaled_test.cpp',
  'soft_loads_test.cpp',
  'sphere_contact_test.cpp',
  'spring_store_test.cpp',
  'springs_test.cpp',
  'world_test.cpp',
  cpp_args: coverage_args,
  override_options: ['optimization=0'],  # they compile faster, and still run in a moment
  dependencies: [hooke_dep, hooke_private_dep, boost_dep, gtest_dep])
test('lib', lib_tests, protocol: 'gtest', timeout: 300)

subdir('contact')
subdir('radau')
subdir('snapshot')
subdir('paths')
