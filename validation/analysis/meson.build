analysis_lib = static_library('analysis',
  'clamps.cpp',
  'columns.cpp',
  'comparison.cpp',
  'cost.cpp',
  'fits.cpp',
  'frame_gap.cpp',
  'hash.cpp',
  'links.cpp',
  'mechanics.cpp',
  'rk4_limit.cpp',
  'rounding.cpp',
  'rows.cpp',
  'sdirk2_limits.cpp',
  'soft_warnings.cpp',
  'springs.cpp',
  'warnings.cpp',
  override_options: quick_build,
  dependencies: solvers_dep)

# These loop over whole meshes, so they are optimised.
mesh_analysis_lib = static_library('mesh_analysis',
  'continuum.cpp',
  'penetration.cpp',
  'strain.cpp',
  dependencies: [solvers_dep, eigen_dep])
analysis_dep = declare_dependency(link_with: [analysis_lib, mesh_analysis_lib], dependencies: solvers_dep)
