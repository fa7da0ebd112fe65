# Optional plugins that wrap packaged solvers. `peer_plugins` lists those that are built.
peer_plugins = {}
peers = get_option('peers')
peer_settings = ['optimization=3', 'b_ndebug=true', 'b_sanitize=none']

# KDL's own code is the distribution's binary, and shares Eigen's alignment with this file.
kdl = dependency('orocos-kdl', required: peers, include_type: 'system')
if kdl.found()
  peer_plugins += {'kdl': shared_module('kdl', 'kdl.cc', name_prefix: '', dependencies: kdl,
    include_directories: includes, override_options: peer_settings,
    gnu_symbol_visibility: 'hidden', install: true, install_dir: get_option('libdir') / 'ikbench')}
endif

# Pinocchio's templates are compiled here, for this very CPU, rather than linked from its generic
# binary. So only its headers are needed, and the plugin is not installed.
eigen_false_alarms = ['-Wno-uninitialized', '-Wno-array-bounds']
pinocchio = dependency('pinocchio', required: false, include_type: 'system',
  modules: 'pinocchio::pinocchio_default')
if peers.allowed() and pinocchio.found() and not meson.is_cross_build()
  peer_plugins += {'pinocchio': shared_module('pinocchio', 'pinocchio.cc', 'pinocchio_model.cc',
    dependencies: pinocchio.partial_dependency(compile_args: true, includes: true),
    name_prefix: '', include_directories: includes, override_options: peer_settings,
    cpp_args: ['-march=native', '-ffp-contract=fast', '-fno-math-errno'] + eigen_false_alarms,
    gnu_symbol_visibility: 'hidden')}
endif
