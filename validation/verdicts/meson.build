verdicts_lib = static_library('verdicts',
  'deformables.cpp',
  'discretisation.cpp',
  'drift.cpp',
  'engine.cpp',
  'rounding.cpp',
  'rows.cpp',
  'scene_job.cpp',
  'springs.cpp',
  override_options: quick_build,
  dependencies: checks_dep)
verdicts_dep = declare_dependency(link_with: verdicts_lib, dependencies: checks_dep)
