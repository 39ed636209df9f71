add_languages('c', native: false)

released_programs = [
  executable('user_c', 'programs/user.c', dependencies: hooke_dep, override_options: ['c_std=c99']),
  # As a program that was built for the release, and now finds today's shared library.
  executable('user_c_with_released_header', 'programs/user.c', include_directories: 'programs/include',
    link_with: hooke_shared, dependencies: tbb_dep, override_options: ['c_std=c99']),
  executable('user_cpp', 'programs/user.cpp', dependencies: hooke_dep, override_options: quick_build),
]

foreach part : ['Scenes', 'Results', 'Sweeps', 'Engines', 'Commands', 'Library']
  test('released ' + part.to_lower(), import('python').find_installation(),
    args: ['-B', files('released_test.py'), meson.project_build_root(), part],
    depends: part == 'Library' ? released_programs : hooke_program, timeout: 300)
endforeach
