hooke_includes = include_directories('include')
hooke_private_includes = include_directories('src')

tbb_dep = dependency('tbb', required: get_option('threads'), include_type: 'system')
summary('threads (oneTBB)', tbb_dep.found(), section: 'Library', bool_yn: true)

# Coverage is counted on the scalar path, which runs the same kernels.
has_x86_paths = (host_machine.cpu_family() == 'x86_64' and not get_option('coverage') and
                 cpp.has_header('immintrin.h') and
                 cpp.has_argument('-mavx512ifma'))

# What a source needs in order to include the headers in src/.
hooke_private_dep = declare_dependency(
  compile_args: [tbb_dep.found() ? ['-DHOOKE_WITH_TBB'] : [],
                 has_x86_paths ? ['-DHOOKE_X86_PATHS'] : []],
  include_directories: [hooke_includes, hooke_private_includes],
  dependencies: tbb_dep)

# Without this, position-independent code calls what it could have inlined.
hooke_args = cpp.get_supported_arguments('-fno-semantic-interposition') + sound_args
if get_option('b_sanitize').contains('address')
  # Each of these keeps every temporary of a kernel in memory, and it then takes many minutes to
  # compile. The address sanitizer still checks each access.
  hooke_args += ['-fno-sanitize-address-use-after-scope',
                 '-fno-sanitize=null,alignment,object-size,pointer-overflow,vptr']
endif
if get_option('b_sanitize') == 'thread'
  hooke_args += '-DHOOKE_THREAD_SANITIZER'
endif
# Whatever a parent project has chosen for itself.
hooke_options = ['cpp_std=c++20', 'cpp_eh=default', 'cpp_rtti=true']

subdir('src/paths')

# The thread sanitizer cannot see how oneTBB hands its own tasks over, so it is not shown them.
pool_objects = []
if tbb_dep.found()
  pool_objects = static_library('hooke_pool', 'src/thread_pool.cpp',
    cpp_args: [hooke_args, get_option('b_sanitize') == 'thread' ? ['-fno-sanitize=thread'] : []],
    override_options: hooke_options,
    pic: true,
    dependencies: hooke_private_dep).extract_all_objects(recursive: false)
endif

hooke_lib = static_library('hooke',
  'src/arithmetic/atan2.cpp',
  'src/arithmetic/fix128.cpp',
  'src/arithmetic/linear_algebra.cpp',
  'src/arithmetic/orientation.cpp',
  'src/arithmetic/text.cpp',
  'src/arithmetic/wide.cpp',
  'src/c/bodies.cpp',
  'src/c/colliders.cpp',
  'src/c/deformables.cpp',
  'src/c/errors.cpp',
  'src/c/joints.cpp',
  'src/c/numbers.cpp',
  'src/c/snapshots.cpp',
  'src/c/springs.cpp',
  'src/c/world.cpp',
  'src/colouring.cpp',
  'src/errors.cpp',
  'src/execution.cpp',
  'src/methods/first_order.cpp',
  'src/methods/rk4.cpp',
  'src/methods/sdirk2.cpp',
  'src/methods/spin.cpp',
  'src/paths/portable.cpp',
  'src/revision.cpp',
  'src/rigid/axis.cpp',
  'src/rigid/bodies.cpp',
  'src/rigid/rigid_body.cpp',
  'src/rigid/solver_body.cpp',
  'src/rows/coordinate_joint.cpp',
  'src/rows/hinge_joint.cpp',
  'src/rows/joint_set.cpp',
  'src/rows/solver_row.cpp',
  'src/rows/spring_model.cpp',
  'src/snapshot/contents.cpp',
  'src/snapshot/crc64.cpp',
  'src/snapshot/decode.cpp',
  'src/snapshot/difference.cpp',
  'src/snapshot/encode.cpp',
  'src/snapshot/restore.cpp',
  'src/snapshot/snapshot.cpp',
  'src/soft/box_tree.cpp',
  'src/soft/collider_contact.cpp',
  'src/soft/deformable_body.cpp',
  'src/soft/element.cpp',
  'src/soft/meshing.cpp',
  'src/soft/shapes.cpp',
  'src/soft/soft_solver.cpp',
  'src/soft/sphere_contact.cpp',
  'src/soft/sphere_sweep.cpp',
  'src/springs/ball_spring.cpp',
  'src/springs/lateral_parts.cpp',
  'src/springs/spring_records.cpp',
  'src/springs/spring_solver.cpp',
  'src/springs/spring_store.cpp',
  'src/threads.cpp',
  'src/world.cpp',
  'src/world_step.cpp',
  objects: [path_objects, pool_objects],
  cpp_args: hooke_args + coverage_args,
  override_options: hooke_options,
  pic: true,
  install: not meson.is_subproject(),
  dependencies: hooke_private_dep)

hooke_dep = declare_dependency(link_with: hooke_lib, include_directories: hooke_includes)
meson.override_dependency('hooke', hooke_dep)

if not meson.is_subproject()
  subdir('package')
endif

if harness
  subdir('tests')
endif
