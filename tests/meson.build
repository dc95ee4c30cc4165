cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

support_dep = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: [cmocka, server_dep],
  link_with: static_library(
    'support',
    files(
      'support/channel.c',
      'support/finding.c',
      'support/http.c',
      'support/loading.c',
      'support/maps.c',
      'support/oracle.c',
      'support/process.c',
      'support/queries.c',
      'support/recorder.c',
      'support/server.c',
    ),
    dependencies: [cmocka, server_dep],
  ),
)

test_environment = {
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'TSAN_OPTIONS': 'halt_on_error=1',
  'OCTWAY_BUILD': meson.project_build_root(),
}

tap = find_program('tap')
wrapped_heap = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=realloc,--wrap=free'

# The suite "threads" is the one to run under ThreadSanitizer.
foreach name, suite : {
  'base': 'units',
  'path': 'units',
  'walk': 'units',
  'descriptions': 'threads',
  'map': 'units',
  'tables': 'units',
  'moving_ai': 'units',
  'tiled': 'units',
  'ldtk': 'units',
  'grids': 'units',
  'map_pitfalls': 'units',
  'search': 'units',
  'search_properties': 'units',
  'game_rules': 'units',
  'operations': 'units',
  'index': 'units',
  'allocations': 'units',
  'crowds': 'units',
  'replicas': 'units',
  'commands': 'units',
  'manual': 'units',
  'service': 'threads',
  'service_operations': 'threads',
  'connections': 'threads',
  'client': 'threads',
  'http': 'threads',
  'access': 'threads',
  'metrics': 'threads',
  'recording': 'threads',
  'recording_file': 'threads',
  'reload': 'threads',
  'determinism': 'threads',
}
  test(
    name,
    tap,
    args: executable(
      'test_' + name,
      name + '.c',
      dependencies: support_dep,
      link_args: name == 'allocations' ? wrapped_heap : [],
    ),
    depends: [octway, examples],
    env: test_environment,
    protocol: 'tap',
    suite: suite,
    timeout: 600,
    workdir: meson.project_source_root(),
  )
endforeach
