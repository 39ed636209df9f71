hooke_program = executable('hooke', 'main.cpp', 'signals.cpp',
  override_options: quick_build,
  install: true,
  dependencies: [commands_dep, dependency('CLI11', version: '>=2.1', include_type: 'system')])
