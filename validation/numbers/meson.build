numbers_lib = static_library('numbers', 'number.cpp',
  include_directories: validation_includes,
  dependencies: [precise_dep, fmt_dep])
numbers_dep = declare_dependency(
  link_with: numbers_lib, include_directories: validation_includes, dependencies: [precise_dep, fmt_dep])
