package_files = files(
  '__init__.py',
  '__main__.py',
  '_commands.py',
  '_contents.py',
  '_errors.py',
  '_host.py',
  '_native.pyi',
  '_parts.py',
  '_program.py',
  '_protocol.py',
  '_results.py',
  '_scene.py',
  '_solver.py',
  '_trace.py',
  '_world.py',
  'py.typed',
)

native_module = interpreter.extension_module('_native',
  '../native/adopt.cpp', '../native/module.cpp', '../native/quantities.cpp',
  cpp_args: [sound_args, '-DHOOKE_VERSION="@0@"'.format(meson.project_version())],
  # Other modules in the process must not bind to its copies of inline functions, nor it to theirs.
  link_args: '-Wl,--exclude-libs,ALL',
  override_options: ['optimization=1'],
  dependencies: [python_deps, analysis_dep],
  subdir: 'hooke',
  install: wheel)

if wheel
  interpreter.install_sources(package_files, subdir: 'hooke')
  subdir_done()
endif

# With these links, this folder of the build is the package as a wheel has it.
staged_package = [native_module]
foreach file : package_files + hooke_program
  staged_package += custom_target(input: file, output: '@PLAINNAME@',
    command: ['ln', '-sfr', '@INPUT@', '@OUTPUT@'],
    build_by_default: true)
endforeach
alias_target('python-package', staged_package)
