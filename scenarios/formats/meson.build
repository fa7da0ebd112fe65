scenario_sources += files('asset.c', 'collections.c', 'numbers.c', 'text.c', 'urdf.c', 'urdf_xml.c')
scenario_deps += [dependency('expat')]
