determinism_includes = include_directories('.', '../../../lib/tests')

# Needs lib/ alone, so that it builds for any target.
determinism_lib = static_library('determinism',
  '../../../lib/tests/busy_world.cpp',
  '../../../lib/tests/mechanisms.cpp',
  '../../../lib/tests/piles.cpp',
  'play.cpp',
  'record.cpp',
  'scene.cpp',
  'scenes/machines.cpp',
  'scenes/nets.cpp',
  'scenes/numbers.cpp',
  'scenes/piles.cpp',
  'scenes/soft.cpp',
  build_by_default: false,
  include_directories: determinism_includes,
  dependencies: hooke_dep)
determinism_dep = declare_dependency(
  link_with: determinism_lib, include_directories: determinism_includes, dependencies: hooke_dep)

player = executable('player', 'player.cpp', build_by_default: harness, dependencies: determinism_dep)

if harness
  judge = executable('judge', 'judge.cpp', 'compare.cpp',
    override_options: ['optimization=0'],
    dependencies: determinism_dep)

  determinism_tests = executable('determinism_tests',
    'compare.cpp', 'tests/compare_test.cpp', 'tests/scenes_test.cpp',
    override_options: ['optimization=0'],
    dependencies: [determinism_dep, gtest_dep])
  test('determinism', determinism_tests, protocol: 'gtest')
  test('determinism run', find_program('tests/run_test.sh'), args: [judge, player], timeout: 300)
endif
