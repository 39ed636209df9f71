validation_includes = include_directories('.')

# Each folder includes only those before it.
subdir('numbers')
subdir('scene')
subdir('formats')
subdir('solvers')
subdir('analysis')
subdir('checks')
subdir('verdicts')
subdir('cases')
subdir('commands')
subdir('cli')
subdir('tests')
