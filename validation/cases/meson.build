sample_texts = {}
foreach sample : ['hanging_box', 'hanging_box_clamped', 'standing_box', 'platform']
  sample_texts += {sample: import('fs').read('../../examples' / sample + '.toml')}
endforeach
configure_file(input: 'sample_texts.hpp.in', output: 'sample_texts.hpp', configuration: sample_texts)

promises_page = configure_file(input: 'promises_page.cpp.in', output: 'promises_page.cpp',
  configuration: {'PAGE': import('fs').read('../../docs/reference/promises.md')})

cases_lib = static_library('cases',
  'clamp_checks.cpp',
  'common_scenes.cpp',
  'measures.cpp',
  'oscillator_checks.cpp',
  'promises.cpp',
  promises_page,
  'random_networks.cpp',
  'recurrence.cpp',
  'row_scenes.cpp',
  'scenes.cpp',
  'soft_checks.cpp',
  'sources.cpp',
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
  'own_rows.cpp',
  'spring_models.cpp',
  'higher_order.cpp',
  'sdirk2_stiff.cpp',
  'rk4_limits.cpp',
  override_options: quick_build,
  dependencies: judging_dep)
cases_dep = declare_dependency(link_with: cases_lib, dependencies: judging_dep)
