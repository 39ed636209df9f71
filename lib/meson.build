hooke_includes = include_directories('include')
hooke_private_includes = include_directories('src')

tbb_dep = dependency('tbb', version: '>=2021.1', required: get_option('threads'), include_type: 'system')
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

subdir('src/backends')

# The thread sanitizer cannot see how oneTBB hands its own tasks over, so it is not shown them.
pool_objects = []
if tbb_dep.found()
  pool_objects = static_library('hooke_pool', 'src/execution/thread_pool.cpp',
    cpp_args: [hooke_args, get_option('b_sanitize') == 'thread' ? ['-fno-sanitize=thread'] : []],
    override_options: hooke_options,
    pic: true,
    dependencies: hooke_private_dep).extract_all_objects(recursive: false)
endif

# The C interface and the snapshots are units of their own, which a program links only if it uses them.
# The others are units so that they compile beside the rest.
units = {
  'radau': [
    'src/methods/radau/closing.cpp',
    'src/methods/radau/contact_substep.cpp',
    'src/methods/radau/corrector.cpp',
    'src/methods/radau/energy.cpp',
    'src/methods/radau/equations.cpp',
    'src/methods/radau/exchange.cpp',
    'src/methods/radau/gauge.cpp',
    'src/methods/radau/island_medium.cpp',
    'src/methods/radau/islands.cpp',
    'src/methods/radau/iteration.cpp',
    'src/methods/radau/link_laws.cpp',
    'src/methods/radau/links.cpp',
    'src/methods/radau/matrix.cpp',
    'src/methods/radau/member.cpp',
    'src/methods/radau/own_rows.cpp',
    'src/methods/radau/patch.cpp',
    'src/methods/radau/pressing.cpp',
    'src/methods/radau/projection.cpp',
    'src/methods/radau/radau.cpp',
    'src/methods/radau/solid_laws.cpp',
    'src/methods/radau/solids.cpp',
    'src/methods/radau/stepper.cpp',
    'src/methods/radau/tableau.cpp',
    'src/methods/radau/tetrahedron.cpp',
    'src/sparse/dissection.cpp',
    'src/sparse/elimination.cpp',
    'src/sparse/sparse_lu.cpp',
    'src/sparse/sparse_solve.cpp',
  ],
  'touch': [
    'src/contact/finder.cpp',
    'src/contact/geometry/box_and_box.cpp',
    'src/contact/geometry/box_and_rounded.cpp',
    'src/contact/geometry/broad_phase.cpp',
    'src/contact/geometry/features.cpp',
    'src/contact/geometry/meeting.cpp',
    'src/contact/geometry/mesh.cpp',
    'src/contact/geometry/rigid_pairs.cpp',
    'src/contact/geometry/rounded_pair.cpp',
    'src/contact/geometry/search.cpp',
    'src/contact/geometry/soft.cpp',
    'src/contact/geometry/soft_pairs.cpp',
    'src/contact/geometry/soft_view.cpp',
    'src/contact/geometry/solid.cpp',
    'src/contact/geometry/solid_and_soft.cpp',
    'src/contact/geometry/tangle.cpp',
    'src/contact/obstacles.cpp',
  ],
  'contact': [
    'src/methods/contact/contact_set.cpp',
    'src/methods/contact/converger.cpp',
    'src/methods/contact/coulomb.cpp',
    'src/methods/contact/movers.cpp',
    'src/methods/contact/prelude.cpp',
    'src/methods/contact/record.cpp',
    'src/methods/contact/schedule.cpp',
    'src/methods/contact/sweep_rows.cpp',
    'src/methods/contact/sweeper.cpp',
    'src/methods/contact/swept_contact.cpp',
    'src/sparse/dense_lu.cpp',
  ],
  'c': [
    'src/c/bodies.cpp',
    'src/c/colliders.cpp',
    'src/c/contact.cpp',
    'src/c/curves.cpp',
    'src/c/deformables.cpp',
    'src/c/errors.cpp',
    'src/c/joints.cpp',
    'src/c/numbers.cpp',
    'src/c/snapshots.cpp',
    'src/c/soft_loads.cpp',
    'src/c/springs.cpp',
    'src/c/world.cpp',
  ],
  'snapshot': [
    'src/world/snapshot/contents.cpp',
    'src/world/snapshot/crc64.cpp',
    'src/world/snapshot/decode.cpp',
    'src/world/snapshot/difference.cpp',
    'src/world/snapshot/encode.cpp',
    'src/world/snapshot/restore.cpp',
    'src/world/snapshot/restore_contact.cpp',
    'src/world/snapshot/snapshot.cpp',
    'src/world/snapshot/state_hash.cpp',
  ],
}
unit_objects = []
foreach name, sources : units
  unit_objects += static_library('hooke_' + name, sources,
    cpp_args: hooke_args + coverage_args,
    override_options: hooke_options,
    pic: true,
    dependencies: hooke_private_dep).extract_all_objects(recursive: false)
endforeach

hooke_lib = static_library('hooke',
  'src/arithmetic/atan2.cpp',
  'src/arithmetic/fix128.cpp',
  'src/arithmetic/linear_algebra.cpp',
  'src/arithmetic/orientation.cpp',
  'src/arithmetic/sine.cpp',
  'src/arithmetic/text.cpp',
  'src/arithmetic/wide.cpp',
  'src/execution/colouring.cpp',
  'src/execution/errors.cpp',
  'src/execution/threads.cpp',
  'src/bodies/axis.cpp',
  'src/bodies/bodies.cpp',
  'src/bodies/curves.cpp',
  'src/bodies/forcing.cpp',
  'src/bodies/rigid_body.cpp',
  'src/bodies/solver_body.cpp',
  'src/springs/ball_spring.cpp',
  'src/springs/lateral_parts.cpp',
  'src/springs/spring_records.cpp',
  'src/springs/spring_solver.cpp',
  'src/springs/spring_store.cpp',
  'src/joints/coordinate_joint.cpp',
  'src/joints/description.cpp',
  'src/joints/joint_set.cpp',
  'src/joints/block_view.cpp',
  'src/joints/row_groups.cpp',
  'src/joints/row_law.cpp',
  'src/joints/row_solver.cpp',
  'src/joints/spring_model.cpp',
  'src/joints/standard_joint.cpp',
  'src/joints/turn_counter.cpp',
  'src/contact/box_tree.cpp',
  'src/contact/collider_contact.cpp',
  'src/contact/shapes.cpp',
  'src/contact/sphere_contact.cpp',
  'src/contact/sphere_sweep.cpp',
  'src/soft/damper.cpp',
  'src/soft/deformable_body.cpp',
  'src/soft/element.cpp',
  'src/soft/meshing.cpp',
  'src/soft/pins.cpp',
  'src/soft/soft_loads.cpp',
  'src/soft/soft_solver.cpp',
  'src/backends/dispatch.cpp',
  'src/methods/first_order.cpp',
  'src/methods/rk4.cpp',
  'src/methods/sdirk2.cpp',
  'src/methods/spin.cpp',
  'src/world/access.cpp',
  'src/world/frame.cpp',
  'src/world/frame_contact.cpp',
  'src/world/revision.cpp',
  'src/world/world.cpp',
  'src/world/world_contact.cpp',
  'src/world/world_forcing.cpp',
  'src/world/world_joints.cpp',
  'src/world/world_obstacles.cpp',
  'src/world/world_soft.cpp',
  objects: [path_objects, pool_objects, unit_objects],
  cpp_args: hooke_args + coverage_args,
  override_options: hooke_options,
  pic: true,
  install: installs_library,
  dependencies: hooke_private_dep)

hooke_dep = declare_dependency(link_with: hooke_lib, include_directories: hooke_includes)
meson.override_dependency('hooke', hooke_dep)

if installs_library
  subdir('package')
endif

if harness and not wheel
  subdir('tests')
endif
