commit = vcs_tag(
  command: ['git', '-C', meson.project_source_root(), 'describe', '--always', '--dirty', '--abbrev=12'],
  fallback: 'unknown', input: 'commit.cpp.in', output: 'commit.cpp')

processor_source = files('processor.cpp')

hooke_program = executable('hooke',
  'audit.cpp',
  'commands.cpp',
  'compare.cpp',
  'diff.cpp',
  'endings.cpp',
  'execution_flags.cpp',
  'history.cpp',
  'main.cpp',
  'merge.cpp',
  processor_source,
  'provenance.cpp',
  'results_files.cpp',
  'simulate.cpp',
  'sweep.cpp',
  'sweep_output.cpp',
  'validate.cpp',
  'vtk_animation.cpp',
  'vtu_file.cpp',
  commit,
  cpp_args: ['-DHOOKE_VERSION="@0@"'.format(meson.project_version()),
             '-DHOOKE_COMPILER="@0@ @1@"'.format(cpp.get_id(), cpp.version())],
  override_options: quick_build,
  install: true,
  dependencies: [audit_dep, cases_dep, comparing_dep, differing_dep, sweeping_dep,
                 dependency('CLI11', include_type: 'system')])
