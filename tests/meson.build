cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

test_environment = {
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  # A server that is stopped while it loads exits without joining its threads, on purpose.
  'TSAN_OPTIONS': 'halt_on_error=1:report_thread_leaks=0',
  'OCTWAY_BUILD': meson.project_build_root(),
}

test_options = {
  'env': test_environment,
  'protocol': 'tap',
  'timeout': 600,
  'workdir': meson.project_source_root(),
}

engine_support_dep = declare_dependency(
  include_directories: [include_directories('.'), private_include],
  dependencies: [cmocka, dependency('libcjson'), library_deps],
  link_with: static_library(
    'engine-support',
    files(
      'support/finding.c',
      'support/maps.c',
      'support/oracle.c',
      'support/pinned.c',
      'support/queries.c',
      'support/shapes.c',
    ),
    include_directories: private_include,
    dependencies: cmocka,
  ),
)

# These need only the engine, and so they also run on Windows.
foreach name : [
  'base/base',
  'map/map',
  'path/conversion_vectors',
  'path/geometry',
  'path/path',
  'path/timeline',
  'path/timeline_vectors',
  'path/turns',
  'path/walk',
  'search/clicks',
  'search/determinism',
  'search/find',
  'search/game_rules',
  'search/index',
  'search/links',
  'search/operations',
  'search/pick',
  'search/plan',
  'search/properties',
  'search/stamps',
  'search/steps',
  'search/travel',
  'search/veering',
  'search/view',
  'search/work',
  'search/worlds',
]
  test(
    name,
    executable(
      'test_' + name.underscorify(),
      name + '.c',
      dependencies: engine_support_dep,
      link_with: liboctway.get_static_lib(),
    ),
    suite: 'units',
    kwargs: test_options,
  )
endforeach

if on_windows
  test(
    'search/determinism with the DLL',
    executable(
      'test_dll',
      'search/determinism.c',
      # A program need not do this. The CMake project of windows/test links the DLL without it.
      c_args: '-DOW_API=__declspec(dllimport)',
      dependencies: engine_support_dep,
      link_with: [liboctway.get_shared_lib(), containers],
    ),
    kwargs: test_options,
  )
endif

if not with_service
  subdir_done()
endif

support_dep = declare_dependency(
  dependencies: [engine_support_dep, server_dep],
  link_with: static_library(
    'support',
    files(
      'support/channel.c',
      'support/field.c',
      'support/http.c',
      'support/loading.c',
      'support/process.c',
      'support/recorder.c',
      'support/server.c',
    ),
    dependencies: [cmocka, server_dep],
  ),
)

wrapped_heap = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=scandir64'

# The suite "threads" is the one to run under ThreadSanitizer. `tests/run quick` leaves out "slow":
# the tests that mostly wait, or that need other servers installed.
foreach name, suite : {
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
  'monitor/metrics': ['threads', 'slow'],
  'net/access': 'threads',
  'net/connection_limit': 'slow',
  'net/connections': ['threads', 'slow'],
  'net/memory': ['threads', 'slow'],
  'net/scheduler': 'units',
  'platform/platform': 'units',
  'recorder/backup': 'threads',
  'recorder/file': 'threads',
  'recorder/moving': 'threads',
  'recorder/recording': 'threads',
  'recorder/stays': 'threads',
  'rpc/field_numbers': 'units',
  'rpc/paths': 'units',
  'rpc/strict': 'units',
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
    suite: suite,
    kwargs: test_options,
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
