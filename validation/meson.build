validation_includes = include_directories('.')

# The time goes into the solvers and into MPFR, so the code round them need not be optimised.
quick_build = ['optimization=0']

subdir('numbers')
subdir('scene')
subdir('solvers')
subdir('analysis')
subdir('judging')
subdir('cases')
subdir('audit')
subdir('sweeping')
subdir('comparing')
subdir('resuming')
subdir('differing')
subdir('cli')
subdir('tests')
