bench_sources += files('catalogue.c', 'identity.c', 'open.c', 'store.c')

schema = configuration_data()
schema.set_quoted('STORE_SCHEMA', fs.read('schema.sql').replace('\n', '\\n'))
configure_file(output: 'schema.h', configuration: schema)
