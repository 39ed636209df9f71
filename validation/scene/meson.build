scene_lib = static_library('scene',
  'check_scene.cpp',
  'features.cpp',
  'field_counts.cpp',
  'mesh.cpp',
  'methods.cpp',
  'names.cpp',
  'scene.cpp',
  kwargs: light_build,
  dependencies: numbers_dep)
scene_dep = declare_dependency(link_with: scene_lib, dependencies: numbers_dep)
