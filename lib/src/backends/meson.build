# The kernels, once for each kind of processor. They are optimised in every build: unoptimised, they
# are too slow to use, and would leave shared inline functions with instructions that not every
# processor has. Only AVX-512's loops are unrolled (-fpeel-loops). Older processors cache fewer
# decoded instructions, and decoding a stage again for each batch costs them up to 15%.
bmi = ['-mbmi', '-mbmi2', '-mlzcnt']
paths = {'scalar': ['scalar.cpp', []]}
if has_x86_paths
  avx512 = ['-mavx512f', '-mavx512bw', '-mavx512cd', '-mavx512dq', '-mavx512vl', '-mavx512ifma', '-mavx512vbmi2']
  # With 32 registers there is room to interleave the chains of products, and to keep whole
  # structures out of memory.
  if get_option('b_sanitize') == 'none'
    avx512 += cpp.get_supported_arguments('-fschedule-insns', '-fsched-pressure',
                                          '-fpeel-loops', '--param=max-completely-peeled-insns=1000',
                                          '--param=sra-max-scalarization-size-Ospeed=2048')
  endif
  paths += {
    'bmi': ['scalar.cpp', [bmi, '-DHOOKE_COMPILING_FOR_BMI']],
    'avx2': ['avx2.cpp', [bmi, '-mavx2']],
    'avx512': ['avx512.cpp', [bmi, avx512]],
  }
endif

# Left to itself, GCC packs scalar words into vectors only to take them apart, builds each vector
# constant from a scalar inside the loop, copies structures of vectors in halves, and keeps the
# lambdas' captures in memory.
store_max = cpp.version().version_compare('<16') ? ['-mstore-max=512'] : []  # deprecated in GCC 16
tuning = not has_x86_paths ? [] : cpp.get_supported_arguments('-fno-tree-slp-vectorize',
                                     '-mtune-ctrl=^inter_unit_moves_to_vec',
                                     '--param=early-inlining-insns=3000', '-mmove-max=512', store_max)

# The portable path keeps the compiler's own tuning, and shares its inline functions with the rest.
path_objects = [static_library('hooke_portable', 'portable.cpp',
  cpp_args: hooke_args + coverage_args,
  override_options: hooke_options,
  pic: true,
  dependencies: hooke_private_dep).extract_all_objects(recursive: false)]

path_libraries = []
foreach name, path : paths
  path_libraries += static_library('hooke_' + name, path[0],
    cpp_args: [hooke_args, tuning, path[1], get_option('coverage') ? ['--coverage'] : []],
    override_options: hooke_options + ['optimization=' + (get_option('optimization') == '3' ? '3' : '2')],
    pic: true,
    dependencies: hooke_private_dep)
  path_objects += path_libraries[-1].extract_all_objects(recursive: false)
endforeach
