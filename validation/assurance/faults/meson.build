executable('fault_judge', 'judge/main.cpp', 'judge/record.cpp', 'judge/trajectory_file.cpp',
  override_options: ['optimization=1'],
  dependencies: cases_dep)

test('fault catalogue', find_program('tests/catalogue_test.sh'))
