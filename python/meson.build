# A wheel cannot do without these. Any other build goes on, and skips the package's test.
interpreter = import('python').find_installation(pure: false, required: wheel)
python_deps = []
can_build = interpreter.found()
if can_build
  # The system's pybind11 may be too old for this interpreter, so its own comes first.
  own = run_command(interpreter, '-c', 'import pybind11; print(pybind11.get_include())', check: false)
  if own.returncode() == 0
    pybind11_dep = declare_dependency(compile_args: '-isystem' + own.stdout().strip())
  else
    pybind11_dep = dependency('pybind11', version: '>=2.10', include_type: 'system', required: wheel)
  endif
  python_deps = [interpreter.dependency(include_type: 'system', required: wheel), pybind11_dep]
  can_build = python_deps[0].found() and python_deps[1].found()
endif
summary('package', can_build, section: 'Python', bool_yn: true)
if not can_build
  test('python', find_program('sh'), args: ['-c', 'echo "no Python.h or pybind11"; exit 77'])
  subdir_done()
endif

subdir('hooke')

if not wheel
  foreach name : ['commands', 'gate', 'interrupts', 'manual', 'scenes', 'solvers', 'world']
    test('python ' + name, interpreter,
      args: ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', files('tests' / name + '_test.py')],
      env: {'PYTHONPATH': meson.current_build_dir(), 'OPENBLAS_NUM_THREADS': '1'},
      depends: staged_package,
      timeout: 300)
  endforeach
endif
