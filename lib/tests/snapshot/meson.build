snapshot_tests = executable('snapshot_tests',
  '../busy_world.cpp',
  '../counted_heap.cpp',
  '../mechanisms.cpp',
  'damage_test.cpp',
  'mechanisms_test.cpp',
  'restore_test.cpp',
  'revision_test.cpp',
  'samples.cpp',
  'turns_test.cpp',
  cpp_args: coverage_args + ['-DHOOKE_SNAPSHOT_TESTS="@0@"'.format(meson.current_source_dir())],
  override_options: ['optimization=0'],
  dependencies: [hooke_dep, hooke_private_dep, gtest_dep])
test('snapshots', snapshot_tests, protocol: 'gtest', timeout: 300)
