replay_lib = static_library('replay', 'scenery.cpp', 'side_by_side.cpp', 'sketch.cpp',
  kwargs: light_build,
  dependencies: checks_dep)
replay_dep = declare_dependency(link_with: replay_lib, dependencies: checks_dep)
