sample_texts = {}
foreach sample : ['hanging_box', 'hanging_box_clamped', 'standing_box', 'platform']
  sample_texts += {sample: import('fs').read('../../examples' / sample + '.toml')}
endforeach
mechanisms = ''
foreach name : ['adams-ball', 'adams-cylindrical', 'adams-distance', 'adams-hinge', 'adams-slider',
    'adams-universal', 'andrews', 'arm', 'at-rest', 'four-bar', 'gyroscope', 'heavy-chain',
    'pendulum', 'slider-crank', 'tumble', 'wide-limit']
  text = import('fs').read('../../examples/mechanisms' / name + '.toml')
  mechanisms += '{"' + name + '", R"toml(' + text + ')toml"},'
endforeach
sample_texts += {'mechanisms': mechanisms}
configure_file(input: 'sample_texts.hpp.in', output: 'sample_texts.hpp', configuration: sample_texts)

cases_lib = static_library('cases',
  'clamp_checks.cpp',
  'common_scenes.cpp',
  'forced_oscillator.cpp',
  'joint_scenes.cpp',
  'measures.cpp',
  'oscillator_checks.cpp',
  'random_networks.cpp',
  'recurrence.cpp',
  'row_scenes.cpp',
  'scenes.cpp',
  'soft_checks.cpp',
  'study.cpp',
  'suite.cpp',
  'theory.cpp',

  'any_solver.cpp',
  'single_springs.cpp',
  'swinging.cpp',
  'stiff_springs.cpp',
  'critical_damping.cpp',
  'substeps.cpp',
  'deformable.cpp',
  'uniform_strain.cpp',
  'elastic_bars.cpp',
  'hertz.cpp',
  'hard_meshes.cpp',
  'statics.cpp',
  'colliders.cpp',
  'surface_contact.cpp',
  'invariants.cpp',
  'arithmetic.cpp',
  'published.cpp',
  'clamp_law.cpp',
  'clamp_modes.cpp',
  'clamp_dampers.cpp',
  'clamp_stability.cpp',
  'clamp_samples.cpp',
  'hard_rows.cpp',
  'one_sided_rows.cpp',
  'spring_rows.cpp',
  'linked_rows.cpp',
  'hinges.cpp',
  'whole_turns.cpp',
  'own_rows.cpp',
  'spring_models.cpp',
  'higher_order.cpp',
  'sdirk2_stiff.cpp',
  'rk4_limits.cpp',
  'radau_method.cpp',
  'radau_rows.cpp',
  'radau_stiff.cpp',
  'joint_kinds.cpp',
  'joint_drives.cpp',
  'forced.cpp',
  'benchmarks.cpp',
  'lasting_motion.cpp',
  'real_materials.cpp',
  'soft_motion.cpp',
  override_options: quick_build,
  dependencies: checks_dep)
cases_dep = declare_dependency(link_with: cases_lib, dependencies: checks_dep)
