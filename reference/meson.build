reference_includes = include_directories('.')

# The schemes are a unit apart from the exact solutions, so that a fault can be planted in them alone.
reference_libs = []
foreach name, sources : {
  'math': ['math/precise.cpp', 'math/precise_arithmetic.cpp', 'math/precise_text.cpp'],
  'collocation': [
    'collocation/block_lu.cpp',
    'collocation/island.cpp',
    'collocation/mechanism.cpp',
    'collocation/row_solver.cpp',
    'collocation/stage_matrix.cpp',
    'collocation/stage_system.cpp',
    'collocation/stages.cpp',
    'collocation/tableau.cpp',
    'collocation/tangents.cpp',
  ],
  'contact': ['contact/finder.cpp', 'contact/step.cpp'],
  'coulomb': ['coulomb/group_solver.cpp', 'coulomb/solver.cpp'],
  'methods': ['methods/in_double.cpp', 'methods/in_float.cpp', 'methods/in_precise.cpp'],
  'exact_contact': [
    'exact/contact/clearance.cpp',
    'exact/contact/estimate.cpp',
    'exact/contact/ladder.cpp',
    'exact/contact/plan.cpp',
    'exact/contact/rung.cpp',
  ],
  'exact_series': [
    'exact/series/springs.cpp',
    'exact/series/tree.cpp',
    'exact/series/tree_run.cpp',
    'exact/series/tree_solver.cpp',
  ],
  'exact': [
    'exact/chain.cpp',
    'exact/closed_form.cpp',
    'exact/elliptic.cpp',
    'exact/free_rotation.cpp',
    'exact/integration.cpp',
    'exact/islands.cpp',
    'exact/oscillator.cpp',
    'exact/pendulum.cpp',
    'exact/solution.cpp',
    'exact/splitting.cpp',
  ],
}
  reference_libs += static_library('reference_' + name, sources,
    cpp_args: coverage_args + '-DEIGEN_NO_DEBUG',
    include_directories: reference_includes,
    dependencies: [boost_dep, eigen_dep])
endforeach
# Debian 12 has no package file for CHOLMOD.
reference_libs += static_library('reference_statics',
  'exact/ringing.cpp',
  'exact/statics/cholesky.cpp',
  'exact/statics/constrained_solver.cpp',
  'exact/statics/equilibrium.cpp',
  'exact/statics/linearise.cpp',
  'exact/statics/mechanism.cpp',
  'exact/statics/mechanism_terms.cpp',
  'exact/statics/modes.cpp',
  'exact/statics/nodes.cpp',
  'exact/statics/solid.cpp',
  'exact/statics/statics.cpp',
  'exact/statics/structure.cpp',
  'exact/statics/system.cpp',
  cpp_args: coverage_args + '-DEIGEN_NO_DEBUG',
  include_directories: reference_includes,
  dependencies: [boost_dep, eigen_dep, cpp.find_library('cholmod', has_headers: 'suitesparse/cholmod.h')])
reference_dep = declare_dependency(
  link_with: reference_libs, include_directories: reference_includes, dependencies: boost_dep)
precise_dep = declare_dependency(
  link_with: reference_libs[0], include_directories: reference_includes, dependencies: boost_dep)

# The tests spend their time in the library, so optimising them would only slow the build.
reference_tests = executable('reference_tests',
  'tests/closed_forms_test.cpp',
  'tests/contact_test.cpp',
  'tests/curves_test.cpp',
  'tests/deformables_test.cpp',
  'tests/exact_contact_test.cpp',
  'tests/exact_mechanisms_test.cpp',
  'tests/higher_order_test.cpp',
  'tests/joint_kinds_test.cpp',
  'tests/joints_test.cpp',
  'tests/meshes_test.cpp',
  'tests/model_test.cpp',
  'tests/precise_test.cpp',
  'tests/radau_contact_test.cpp',
  'tests/radau_test.cpp',
  'tests/series_test.cpp',
  'tests/soft_loads_test.cpp',
  'tests/solution_test.cpp',
  'tests/springs_test.cpp',
  cpp_args: coverage_args,
  dependencies: [reference_dep, gtest_dep, threads_dep],
  override_options: ['optimization=0'])
test('reference', reference_tests, protocol: 'gtest')
