# Every target replays its seeds as a test. With -Dfuzzers=true it is also built as NAME_fuzzer.
fuzzers = []
parsers = ['text', 'table', 'urdf', 'mjcf', 'bvh', 'gltf', 'spec', 'scenario']
parsers += ['srdf', 'scene', 'spheres']
parsers += libpng.found() ? ['png'] : []
foreach name : parsers + (zlib.found() ? ['fbx'] : [])
  replay = executable(name + '_replay', name + '_fuzz.c', 'replay.c', dependencies: harness_dep,
    override_options: ['optimization=1'])
  test('fuzz-seeds-' + name, replay, args: meson.current_source_dir() / 'seeds' / name,
    env: test_env, suite: 'harness')
  if get_option('fuzzers')
    fuzzers += executable(name + '_fuzzer', name + '_fuzz.c', dependencies: harness_dep,
      link_args: '-fsanitize=fuzzer')
  endif
endforeach
if get_option('fuzzers')
  alias_target('fuzzers', fuzzers)
endif
