# Meson's own Python, which is the one that sees the system's packages. -B keeps the checkout clean.
python = import('python').find_installation()

test('layers', python, args: ['-B', files('layers_test.py')])
test('choice of MuJoCo', python, args: ['-B', files('mujoco_test.py')])
test('clang-tidy findings', python, args: ['-B', files('tidy_test.py')], timeout: 120)

test('browser', python, args: ['-B', files('browser/page_test.py'), hooke_program], timeout: 600)
test('figures', python, args: ['-B', files('browser/figures_test.py'), hooke_program], timeout: 300)

subdir('manual')
