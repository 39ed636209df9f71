differing_lib = static_library('differing',
  'snapshots.cpp',
  'trajectories.cpp',
  'trajectory_reader.cpp',
  dependencies: resuming_dep)
differing_dep = declare_dependency(link_with: differing_lib, dependencies: resuming_dep)
