robot_sources = ['assembly.cpp', 'bodies.cpp', 'import_robot.cpp', 'inertia.cpp', 'joints.cpp',
                 'remarks.cpp', 'robot.cpp', 'scene_names.cpp', 'shapes.cpp', 'start.cpp', 'urdf.cpp',
                 'urdf_tree.cpp', 'xml_file.cpp']
if mujoco_dep.found()
  robot_sources += ['mjcf.cpp', 'mjcf_document.cpp']
endif

robot_lib = static_library('robot', robot_sources,
  cpp_args: engine_flags,
  override_options: quick_build,
  dependencies: [formats_dep, eigen_dep, mujoco_dep, pugixml_dep,
                 dependency('urdfdom', version: '>=3.0', include_type: 'system'),
                 dependency('console_bridge', include_type: 'system')])
robot_dep = declare_dependency(link_with: robot_lib, dependencies: [formats_dep, mujoco_link_dep])
