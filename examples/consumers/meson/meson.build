# A project in C, with Hooke as a subproject. The test gives it the examples and a wrap file, and
# then turns it into a project in C++ as well.
project('consumer', 'c', default_options: ['c_std=c99', 'warning_level=3', 'werror=true'])

hooke = dependency('hooke')
executable('rollback', 'rollback.c', dependencies: hooke, install: true)

if get_option('with_cpp')
  add_languages('cpp', native: false)
  # Hooke's C++ headers need C++20 or later, whatever the project's own standard is.
  executable('first_spring', 'first_spring.cpp', dependencies: hooke,
    cpp_args: '-Wno-missing-field-initializers',
    override_options: ['cpp_std=gnu++20', 'cpp_eh=default'])
endif
