checks_needs = [analysis_dep, formats_dep, reports_dep, threads_dep]
checks_lib = static_library('checks',
  'convergence_study.cpp',
  'figures.cpp',
  'filter.cpp',
  'findings.cpp',
  'frame_hashes.cpp',
  'jobs.cpp',
  'parallel.cpp',
  'picture.cpp',
  'refinement.cpp',
  'rounding_comparison.cpp',
  'run.cpp',
  'sensitivity.cpp',
  'substep_search.cpp',
  'true_motion.cpp',
  override_options: quick_build,
  dependencies: checks_needs)
checks_dep = declare_dependency(link_with: checks_lib, dependencies: checks_needs)
