project('hooke', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2',
                    'pkgconfig.relocatable=true',
                    # Each target is one translation unit, so its headers are read once.
                    'unity=on', 'unity_size=1000',
                    # On a bare Debian, Meson would choose lib64, where CMake does not look.
                    'libdir=lib'])

cpp = meson.get_compiler('cpp')
# Designated initialisers leave members at their defaults on purpose. A fused multiply-add would
# make the floating-point reference differ between processors. In a unity build GCC takes each
# source for a header, and would warn of the types in its unnamed namespace. A switch that
# forgets a method, a joint or a shape must not compile.
add_project_arguments(
  cpp.get_supported_arguments('-Wno-missing-field-initializers', '-Wshadow', '-Wno-subobject-linkage',
                              '-ffp-contract=off', '-Werror=switch'),
  language: 'cpp')

# GCC 12 can overlook that a function reads a struct which it only passes on by value, and then drops
# the caller's stores to it. That has been seen at -O1, and at -O2 where a 128-bit integer is a class.
# The library is always built without that analysis.
sound_args = cpp.get_supported_arguments('-fno-ipa-modref')
if get_option('optimization') == '1'
  add_project_arguments(sound_args, language: 'cpp')
endif

# For lib/, reference/ and their tests alone, which leaves the rest as quick as ever.
coverage_args = get_option('coverage') ? ['--coverage', '-O0'] : []
add_project_link_arguments(coverage_args, language: 'cpp')

if get_option('fuzz')
  sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']
  add_project_arguments(sanitizers, '-fsanitize=fuzzer-no-link', '-D_GLIBCXX_ASSERTIONS',
    '-gline-tables-only', language: 'cpp')
  add_project_link_arguments(sanitizers, language: 'cpp')
endif

harness = get_option('harness') == 'auto' ? not meson.is_subproject() : get_option('harness') == 'true'
wheel = get_option('wheel')
installs_library = not meson.is_subproject() and not wheel

if harness
  boost_dep = [dependency('boost', version: '>=1.74', include_type: 'system'),
               dependency('mpfr', version: '>=4.0'), dependency('gmp', version: '>=6.1')]
  eigen_dep = dependency('eigen3', version: '>=3.4', include_type: 'system')
  fmt_dep = dependency('fmt', version: '>=9.1')
  json_dep = dependency('nlohmann_json', version: '>=3.11', include_type: 'system')
  if wheel
    gtest_dep = disabler()  # which drops the tests that stand beside their code
  else
    gtest_alone_dep = [dependency('gtest', version: '>=1.12'), dependency('gmock', version: '>=1.12')]
    gtest_dep = [dependency('gtest', version: '>=1.12', main: true), gtest_alone_dep[1]]
  endif
  threads_dep = dependency('threads')
  # The time goes into the solvers and into 50 digits, so most code round them need not be optimised.
  quick_build = ['optimization=0']
  # What reads large files, or loops over meshes or frames, is as fast as it needs to be at -O1.
  light_build = {'override_options': ['optimization=1'], 'cpp_args': sound_args}
endif

subdir('lib')

if installs_library
  subdir('validation/assurance/determinism')
endif

if harness
  subdir('reference')
  subdir('reports')
  subdir('validation')
  subdir('python')
endif

if harness and not wheel
  subdir('examples/engine')
  subdir('validation/tests')
  subdir('bench')
  subdir('validation/assurance/faults')
  subdir('validation/assurance/fuzz')
  subdir('examples')
  subdir('tools')
endif
