# The lane layer as source, for the plugins that `ikbench new-solver --lanes` writes.
sdk_dir = headers_dir / 'sdk'
foreach folder : ['core', 'lanes', 'kinematics', 'linear', 'collision', 'search']
  install_subdir('..' / folder, install_dir: sdk_dir / 'solvers', exclude_files: 'meson.build')
endforeach
install_data('layer.c', 'support.c', install_dir: sdk_dir / 'solvers/sdk')

# v1/ forwards the paths and names that version 0.1 installed. Nothing in this tree includes it.
install_subdir('v1/solvers', install_dir: sdk_dir)
