page_texts = configuration_data()
foreach key, file : {'STYLE': 'style.css', 'PLOTS': 'plots.css', 'SEARCH': 'search.js',
    'REPLAY': 'replay/replay.css', 'PLAYER': 'replay/player.js'}
  page_texts.set(key, import('fs').read('page' / file))
endforeach

# These loop over every point of a replay.
film_lib = static_library('film', 'replay.cpp', 'page/replay/film.cpp', 'page/replay/still.cpp',
  kwargs: light_build,
  dependencies: fmt_dep)

reports_lib = static_library('reports',
  'escape.cpp',
  'figure_files.cpp',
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
  'page/replay/section.cpp',
  'report_files.cpp',
  'results.cpp',
  'temporary.cpp',
  'terminal.cpp',
  'wording.cpp',
  configure_file(input: 'page/texts.cpp.in', output: 'texts.cpp', configuration: page_texts),
  link_with: film_lib,
  override_options: ['optimization=0'],
  dependencies: [fmt_dep, json_dep])
reports_dep = declare_dependency(link_with: reports_lib, include_directories: '.', dependencies: fmt_dep)

reports_tests = executable('reports_tests', 'tests/formats_test.cpp', 'tests/gate_test.cpp',
  'tests/replay_test.cpp',
  override_options: ['optimization=0'],
  dependencies: [reports_dep, gtest_dep])
test('reports', reports_tests, protocol: 'gtest', timeout: 120)
