commit = vcs_tag(
  command: ['git', '-C', meson.project_source_root(), 'describe', '--always', '--dirty', '--abbrev=12'],
  fallback: 'unknown', input: 'common/commit.cpp.in', output: 'commit.cpp')
# A unit of its own, so that a new commit compiles nothing else.
commit_lib = static_library('commit', commit, override_options: quick_build)

processor_source = files('common/processor.cpp')
commands_needs = [robot_dep, verdicts_dep, cases_dep, conformance_dep, json_dep]

# These run over every sample of a trace, which may have a million.
fitting_lib = static_library('fitting',
  'audit/exact_samples.cpp',
  'audit/faults.cpp',
  'audit/identify.cpp',
  'audit/integrators.cpp',
  'audit/judge.cpp',
  'audit/least_squares.cpp',
  'audit/oscillator_fit.cpp',
  'audit/oscillator_search.cpp',
  'audit/scheme_replay.cpp',
  kwargs: light_build,
  dependencies: [checks_dep, eigen_dep])

csv_rows_lib = static_library('csv_rows', 'simulate/csv_rows.cpp', dependencies: checks_dep)

subdir('compare')

commands_lib = static_library('commands',
  'common/at_rest.cpp',
  'common/commands.cpp',
  'common/execution_flags.cpp',
  'common/processor.cpp',
  'common/provenance.cpp',
  'common/results_files.cpp',
  'common/vtk_scene.cpp',
  'common/vtk_shapes.cpp',
  'common/vtu_file.cpp',
  'validate/command.cpp',
  'validate/resident.cpp',
  'simulate/command.cpp',
  'simulate/run_note.cpp',
  'simulate/run_output.cpp',
  'simulate/saving_run.cpp',
  'simulate/snapshot_file.cpp',
  'simulate/vtk_animation.cpp',
  'statics/command.cpp',
  'modes/command.cpp',
  'audit/amplitudes.cpp',
  'audit/audit.cpp',
  'audit/audit_json.cpp',
  'audit/audit_results.cpp',
  'audit/command.cpp',
  'audit/recordings.cpp',
  'audit/verdict.cpp',
  'compare/command.cpp',
  'sweep/command.cpp',
  'sweep/figures.cpp',
  'sweep/grid.cpp',
  'sweep/journal.cpp',
  'sweep/journal_writer.cpp',
  'sweep/merge.cpp',
  'sweep/merge_command.cpp',
  'sweep/output.cpp',
  'sweep/plan.cpp',
  'sweep/plots.cpp',
  'sweep/runner.cpp',
  'sweep/scene_key.cpp',
  'sweep/shard.cpp',
  'sweep/summary.cpp',
  'sweep/tables.cpp',
  'sweep/values.cpp',
  'diff/column_pairs.cpp',
  'diff/command.cpp',
  'diff/snapshots.cpp',
  'diff/trajectories.cpp',
  'diff/trajectory_reader.cpp',
  'diff/within_tolerance.cpp',
  'history/command.cpp',
  'import/command.cpp',
  cpp_args: ['-DHOOKE_VERSION="@0@"'.format(meson.project_version()),
             '-DHOOKE_COMPILER="@0@ @1@"'.format(cpp.get_id(), cpp.version())],
  link_with: [fitting_lib, csv_rows_lib, commit_lib, compare_lib],
  override_options: quick_build,
  dependencies: commands_needs)
commands_dep = declare_dependency(link_with: commands_lib, dependencies: commands_needs)
