# Optional plugins that wrap packaged solvers. `peer_plugins` lists those that are built.
peer_plugins = {}
peers = get_option('peers').disable_auto_if(get_option('lean'))
peer_settings = ['optimization=3', 'b_ndebug=true', 'b_sanitize=none']
peer_args = ['-Wno-missing-field-initializers'] # option tables name only the fields that they set

# KDL's own code is the distribution's binary, and shares Eigen's alignment with this file.
kdl = dependency('orocos-kdl', required: peers, include_type: 'system')
if kdl.found()
  peer_plugins += {'kdl': shared_module('kdl', 'kdl.cc', name_prefix: '', dependencies: kdl,
    cpp_args: peer_args, include_directories: includes, override_options: peer_settings,
    gnu_symbol_visibility: 'hidden', install: true, install_dir: peers_dir)}
endif

# Pinocchio's templates are compiled here, for this very CPU, rather than linked from its generic
# binary. So only its headers are needed, and the plugin is not installed.
pinocchio = dependency('pinocchio', required: false, include_type: 'system',
  modules: 'pinocchio::pinocchio_default')
if peers.allowed() and pinocchio.found() and not meson.is_cross_build()
  # Vectors of three and six numbers stall wide loads: without Eigen's own vectorisation, and
  # without the compiler's in the kinematics, the loop is a quarter faster.
  tuning = ['-march=native', '-ffp-contract=fast', '-fno-math-errno', '-DEIGEN_DONT_VECTORIZE']
  settings = {'dependencies': pinocchio.partial_dependency(compile_args: true, includes: true),
    'include_directories': includes, 'override_options': peer_settings,
    'gnu_symbol_visibility': 'hidden'}
  pinocchio_model = static_library('pinocchio_model', 'pinocchio_model.cc', kwargs: settings,
    cpp_args: tuning + ['-fno-tree-vectorize'], pic: true)
  peer_plugins += {'pinocchio': shared_module('pinocchio', 'pinocchio.cc', kwargs: settings,
    cpp_args: tuning + peer_args, link_with: pinocchio_model, name_prefix: '')}
endif

# The yardstick for our FABRIK, compiled like Pinocchio for this very CPU.
if peers.allowed() and not meson.is_cross_build()
  peer_plugins += {'textbook': shared_module('textbook', 'textbook_fabrik.c', name_prefix: '',
    c_args: cc.get_supported_arguments('-march=native', '-ffp-contract=fast'), dependencies: libm,
    include_directories: includes, override_options: peer_settings,
    gnu_symbol_visibility: 'hidden')}
endif

# Pink's is in Python, and needs Pink only when it is loaded.
if has_python and peers.allowed()
  peer_plugins += {'pink': import('fs').copyfile('pink_peer.py', install: true,
    install_dir: peers_dir)}
endif
