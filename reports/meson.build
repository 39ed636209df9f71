stylesheet = configure_file(input: 'page/style.cpp.in', output: 'style.cpp',
  configuration: {'CSS': import('fs').read('page/style.css')})

reports_lib = static_library('reports',
  'escape.cpp',
  'gate.cpp',
  'history.cpp',
  'html.cpp',
  'json.cpp',
  'json_reader.cpp',
  'junit.cpp',
  'markdown.cpp',
  'output_file.cpp',
  'output_series.cpp',
  'page/appendices.cpp',
  'page/axis.cpp',
  'page/cases.cpp',
  'page/figures.cpp',
  'page/first_screen.cpp',
  'page/parts.cpp',
  'report_files.cpp',
  'results.cpp',
  'temporary.cpp',
  'terminal.cpp',
  'wording.cpp',
  stylesheet,
  override_options: ['optimization=0'],
  dependencies: [fmt_dep, json_dep])
reports_dep = declare_dependency(link_with: reports_lib, include_directories: '.', dependencies: fmt_dep)

reports_tests = executable('reports_tests', 'tests/formats_test.cpp', 'tests/gate_test.cpp',
  override_options: ['optimization=0'],
  dependencies: [reports_dep, gtest_dep])
test('reports', reports_tests, protocol: 'gtest', timeout: 120)
