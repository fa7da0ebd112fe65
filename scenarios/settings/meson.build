sources = files('document_read.c', 'document_write.c', 'paths.c', 'setting.c', 'tree.c')
folders += {'settings': sources}
harness_deps += dependency('yaml-0.1')
