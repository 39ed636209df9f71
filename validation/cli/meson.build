cli_lib = static_library('cli', 'command_line.cpp',
  override_options: quick_build,
  dependencies: [commands_dep, dependency('CLI11', version: '>=2.1', include_type: 'system')])
cli_dep = declare_dependency(link_with: cli_lib, dependencies: commands_dep)

# The linker keeps the first copy that it meets of an inline function, so the optimised ones go first.
optimised_objects = []
foreach library : [csv_rows_lib, frames_lib, frame_analysis_lib, frame_checks_lib, scene_lib, formats_lib]
  optimised_objects += library.extract_all_objects(recursive: false)
endforeach

program_folder = get_option('bindir')
if wheel
  program_folder = import('python').find_installation(pure: false).get_install_dir() / 'hooke'
endif

hooke_program = executable('hooke', 'main.cpp', 'signals.cpp',
  objects: optimised_objects,
  kwargs: light_build,
  install: true,
  install_dir: program_folder,
  install_rpath: mujoco_install_rpath,
  dependencies: cli_dep)
