resuming_lib = static_library('resuming',
  'run_note.cpp',
  'run_output.cpp',
  'saving_run.cpp',
  'snapshot_file.cpp',
  override_options: quick_build,
  dependencies: judging_dep)
resuming_dep = declare_dependency(link_with: resuming_lib, dependencies: judging_dep)
