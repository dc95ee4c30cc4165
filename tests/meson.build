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
      'support/field.c',
      'support/finding.c',
      'support/http.c',
      'support/loading.c',
      'support/maps.c',
      'support/oracle.c',
      'support/process.c',
      'support/queries.c',
      'support/recorder.c',
      'support/server.c',
      'support/shapes.c',
    ),
    dependencies: [cmocka, server_dep],
  ),
)

test_environment = {
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  # A server that is stopped while it loads exits without joining its threads, on purpose.
  'TSAN_OPTIONS': 'halt_on_error=1:report_thread_leaks=0',
  'OCTWAY_BUILD': meson.project_build_root(),
}

wrapped_heap = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=realloc,--wrap=free'

# The suite "threads" is the one to run under ThreadSanitizer. `tests/run quick` leaves out "slow":
# the tests that mostly wait, or that need other servers installed.
foreach name, suite : {
  'base/base': 'units',
  'cli/commands': 'units',
  'cli/travel': 'units',
  'cli/worlds': 'units',
  'client/client': ['threads', 'slow'],
  'client/outbox': ['threads', 'slow'],
  'formats/art': 'units',
  'formats/barriers': 'units',
  'formats/descriptions': 'threads',
  'formats/doubts': 'units',
  'formats/grids': 'units',
  'formats/hexagons': 'units',
  'formats/ldtk': 'units',
  'formats/links': 'units',
  'formats/moving_ai': 'units',
  'formats/native': 'units',
  'formats/pictures': 'units',
  'formats/pitfalls': 'units',
  'formats/scripts': 'units',
  'formats/tables': 'units',
  'formats/tiled': 'units',
  'map/map': 'units',
  'monitor/metrics': ['threads', 'slow'],
  'net/access': 'threads',
  'net/connection_limit': 'slow',
  'net/connections': ['threads', 'slow'],
  'net/memory': ['threads', 'slow'],
  'net/scheduler': 'units',
  'path/conversion_vectors': 'units',
  'path/geometry': 'units',
  'path/path': 'units',
  'path/timeline': 'units',
  'path/timeline_vectors': 'units',
  'path/walk': 'units',
  'recorder/backup': 'threads',
  'recorder/file': 'threads',
  'recorder/moving': 'threads',
  'recorder/recording': 'threads',
  'recorder/stays': 'threads',
  'rpc/field_numbers': 'units',
  'rpc/strict': 'units',
  'search/find': 'units',
  'search/game_rules': 'units',
  'search/index': 'units',
  'search/operations': 'units',
  'search/pick': 'units',
  'search/plan': 'units',
  'search/properties': 'units',
  'search/stamps': 'units',
  'search/steps': 'units',
  'search/travel': 'units',
  'search/veering': 'units',
  'search/view': 'units',
  'search/work': 'units',
  'search/worlds': 'units',
  'service/determinism': 'threads',
  'service/folders': 'threads',
  'service/operations': 'threads',
  'service/path_log': 'threads',
  'service/reload': 'threads',
  'service/revisions': 'threads',
  'service/service': 'threads',
  'service/travel': 'threads',
  'system/allocations': 'units',
  'system/manual': 'units',
  'system/recipes': 'units',
  'system/replicas': 'slow',
  'system/zone': 'units',
  'web/files': 'threads',
  'web/http': 'threads',
}
  test(
    name,
    executable(
      'test_' + name.underscorify(),
      name + '.c',
      dependencies: support_dep,
      link_args: name == 'system/allocations' ? wrapped_heap : [],
    ),
    depends: [octway, examples],
    env: test_environment,
    protocol: 'tap',
    suite: suite,
    timeout: 600,
    workdir: meson.project_source_root(),
  )
endforeach

test(
  'conformance/c',
  find_program('conformance/run'),
  args: ['--tap', executable('client_driver', 'conformance/driver.c', dependencies: octway_client_dep)],
  depends: octway,
  env: test_environment + {'OCTWAY': octway.full_path()},
  protocol: 'tap',
  suite: 'slow',
  timeout: 600,
)
