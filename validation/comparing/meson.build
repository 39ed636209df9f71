comparing_lib = static_library('comparing',
  'entrant.cpp',
  'frontier.cpp',
  'measurement.cpp',
  'scoreboard.cpp',
  'stress.cpp',
  'timing.cpp',
  override_options: quick_build,
  dependencies: judging_dep)
comparing_dep = declare_dependency(link_with: comparing_lib, dependencies: judging_dep)
