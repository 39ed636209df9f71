executable('fault_judge', 'judge/main.cpp', 'judge/record.cpp', 'judge/trajectory_file.cpp',
  override_options: ['optimization=1'],
  dependencies: cases_dep)

test('fault planter', import('python').find_installation(), args: ['-B', files('planter/planter_test.py')],
  timeout: 120)
