scene_lib = static_library('scene',
  'check_scene.cpp',
  'mesh.cpp',
  'names.cpp',
  'scene.cpp',
  dependencies: numbers_dep)
scene_dep = declare_dependency(link_with: scene_lib, dependencies: numbers_dep)
