# Bullet's single-precision build is the faster. Without a keyword that differs, such as `static`,
# Meson would answer with the double-precision one that the harness found under this name too.
timed_engines = engines + {'bullet': dependency('bullet', version: '>=3.0', method: 'pkg-config',
  static: false, include_type: 'system',
  required: get_option('bullet').disabled() ? get_option('bullet') : false)}

engine_modules = []
engine_module_names = []
foreach name, engine : timed_engines
  if engine.found()
    engine_modules += shared_module(name,
      name + '.cpp', name == 'bullet' ? ['bullet_pile.cpp', 'bullet_rigid.cpp', 'bullet_soft.cpp'] : [],
      name_prefix: '',
      name_suffix: 'so',
      include_directories: ['..', '../../validation'],
      # Bullet's arrays copy uninitialised vectors.
      cpp_args: cpp.get_supported_arguments('-Wno-maybe-uninitialized') +
                '-DHOOKE_ENGINE_VERSION="@0@"'.format(name == 'mujoco' ? '' : engine.version()),
      gnu_symbol_visibility: 'hidden',
      # Bullet's forces are in its headers, so they are compiled here.
      override_options: ['optimization=3', 'b_ndebug=true'],
      dependencies: [engine, fmt_dep])
    engine_module_names += name
  endif
endforeach
