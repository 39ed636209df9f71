# What is installed beside the static library: the shared one, the headers and the package files.

install_subdir('../include/hooke', install_dir: get_option('includedir'))

# Meson makes no shared library for WebAssembly.
if host_machine.system() == 'emscripten'
  subdir_done()
endif

hooke_shared = shared_library('hooke', link_whole: hooke_lib, dependencies: tbb_dep,
  version: meson.project_version(), soversion: '0', install: true)
alias_target('hooke-library', hooke_shared, hooke_lib)

# A C program that links the static library has to be told of the C++ runtime.
uses_libcxx = cpp.get_define('_LIBCPP_VERSION', prefix: '#include <cstddef>') != ''
runtime_libraries = [uses_libcxx ? '-lc++' : '-lstdc++', '-lm']

import('pkgconfig').generate(hooke_shared,
  description: 'A deterministic physics solver in 128-bit fixed point',
  libraries_private: [runtime_libraries, tbb_dep])

libdir = get_option('libdir')
include_from_lib = get_option('prefix') / get_option('includedir')
if not import('fs').is_absolute(libdir)
  include_from_lib = get_option('includedir')
  foreach level : libdir.split('/')
    include_from_lib = '..' / include_from_lib
  endforeach
endif

foreach file : ['hookeConfig.cmake', 'hookeConfigVersion.cmake']
  configure_file(input: file + '.in', output: file, install_dir: libdir / 'cmake' / 'hooke',
    configuration: {
      'INCLUDE_FROM_LIB': include_from_lib,
      'POINTER_SIZE': cpp.sizeof('void*'),
      'RUNTIME_LIBRARIES': ' '.join(runtime_libraries),
      'SHARED_FILE': import('fs').name(hooke_shared.full_path()),
      'STATIC_FILE': import('fs').name(hooke_lib.full_path()),
      'VERSION': meson.project_version(),
      'WITH_TBB': tbb_dep.found() ? 'TRUE' : 'FALSE',
    })
endforeach
