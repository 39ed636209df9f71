validation_includes = include_directories('.')

# Each folder includes only those before it.
subdir('numbers')
subdir('scene')
subdir('formats')
subdir('solvers')
subdir('formats/robot')  # here, as it needs the MuJoCo that solvers/ finds
subdir('analysis')
subdir('checks')
subdir('replay')
subdir('verdicts')
subdir('cases')
subdir('conformance')
subdir('commands')
subdir('cli')
