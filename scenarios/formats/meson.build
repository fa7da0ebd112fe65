scenario_sources += files('collections.c', 'numbers.c', 'text.c')
scenario_sources += files('cells.c', 'csv.c', 'fields.c', 'pose_table.c', 'sheet.c',
  'sheet_layout.c', 'target_table.c')
scenario_sources += files('asset.c', 'urdf.c', 'urdf_xml.c')
scenario_deps += [dependency('expat')]
