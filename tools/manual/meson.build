test('manual links', python, args: ['-B', files('check_links.py'), meson.project_source_root()])
test('manual checks', python, args: ['-B', files('checks_test.py'), meson.project_build_root()],
  depends: hooke_program, timeout: 120)

foreach page : ['README.md', 'docs/audit-a-solver.md', 'docs/gate-accuracy.md', 'docs/compare-solvers.md',
    'docs/check-a-robot.md', 'docs/choosing-a-method.md']
  test('manual commands ' + page, python,
    args: ['-B', files('check_commands.py'), meson.project_build_root(), files('../..' / page)],
    depends: [hooke_program, hooke_bench], timeout: 600)
endforeach
