# The snapshots' target borrows the library's checksum.
hooke_insides_dep = declare_dependency(dependencies: hooke_dep, include_directories: hooke_private_includes)

fuzz_targets = {
  'numbers': [hooke_dep, numbers_dep],
  'meshes': [formats_dep],
  'traces': [formats_dep],
  'snapshots': [hooke_insides_dep],
}

if get_option('fuzz')
  foreach name, needs : fuzz_targets
    executable('fuzz_' + name, 'entry.cpp', name + '.cpp',
      cpp_args: '-DHOOKE_FUZZ_TARGET=' + name,
      link_args: '-fsanitize=fuzzer',
      dependencies: needs)
  endforeach
else
  sources = ['replay_test.cpp']
  foreach name, needs : fuzz_targets
    sources += name + '.cpp'
  endforeach
  replay_tests = executable('replay_tests', sources,
    override_options: quick_build,
    dependencies: [hooke_insides_dep, formats_dep, gtest_dep])
  test('fuzz seeds and findings', replay_tests, protocol: 'gtest', env: test_environment)
endif
