foreach folder : [
  'base',
  'platform',
  'text',
  'path',
  'map',
  'search',
  'formats',
  'rpc',
  'monitor',
  'net',
  'service',
  'recorder',
  'web',
  'client',
  'cli',
]
  subdir(folder)
endforeach

public_include = include_directories('../include')
private_include = [public_include, include_directories('.')]
libm = cc.find_library('m', required: false)
fs = import('fs')
pkgconfig = import('pkgconfig')

# Paths and walks alone, for a game client. The other two libraries have it inside them.
liboctway_path = static_library(
  'octway-path',
  [base_sources, path_sources],
  include_directories: private_include,
  dependencies: libm,
  gnu_symbol_visibility: 'hidden',
  install: true,
)
octway_path_dep = declare_dependency(
  include_directories: public_include,
  link_with: liboctway_path,
  dependencies: libm,
)
meson.override_dependency('octway-path', octway_path_dep)
pkgconfig.generate(liboctway_path, description: 'Decoding the paths and walks of octway')

containers = static_library(
  'octway-containers',
  container_sources,
  include_directories: private_include,
  gnu_symbol_visibility: 'hidden',
)

if get_option('xxhash_header') == ''
  xxhash = dependency('libxxhash', version: '>=0.8')
else
  # A copy, since the header's own folder may hold the C library of another system.
  xxhash = declare_dependency(
    sources: fs.copyfile(get_option('xxhash_header'), 'xxhash.h'),
    compile_args: '-DXXH_INLINE_ALL',
  )
endif

library_sources = [map_sources, search_sources]
library_deps = [libm, xxhash]
if with_formats
  library_sources += [file_sources, text_sources, formats_sources]
  library_deps += [
    dependency('threads'),
    dependency('libcjson'),
    dependency('expat'),
    dependency('zlib'),
    dependency('libzstd'),
    dependency('spng', version: '>=0.7'),
    dependency('yaml-0.1'),
  ]
endif

dll_options = {}
if on_windows
  dll_options = {
    # With a list in place of dllexport, the DLL and the static library are made of the same
    # objects, and a game that links those exports nothing of ours.
    'vs_module_defs': custom_target(
      input: library_headers,
      output: 'octway.def',
      command: [find_program('package/list-exports'), '@OUTPUT@', '@INPUT@'],
    ),
    # A game should not have to ship GCC's runtime too.
    'link_args': cc.get_id() == 'gcc' ? ['-static-libgcc'] : [],
  }
endif
liboctway = both_libraries(
  'octway',
  library_sources,
  include_directories: private_include,
  dependencies: library_deps,
  link_whole: [liboctway_path, containers],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: soversion,
  install: true,
  kwargs: dll_options,
)
octway_dep = declare_dependency(include_directories: public_include, link_with: liboctway)
meson.override_dependency('octway', octway_dep)
pkgconfig.generate(liboctway, description: 'Exact grid pathfinding')

if not with_client
  subdir_done()
endif

liboctway_client = both_libraries(
  'octway-client',
  [address_sources, rpc_sources, client_sources],
  include_directories: private_include,
  dependencies: [libm, proto_dep],
  link_whole: [liboctway_path, containers, libproto],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: soversion,
  install: true,
)
octway_client_dep = declare_dependency(
  include_directories: public_include,
  link_with: liboctway_client,
)
meson.override_dependency('octway-client', octway_client_dep)
pkgconfig.generate(liboctway_client, description: 'The C client of the octway service')

if not with_service
  subdir_done()
endif

# The binary, the tests and the benchmarks also use what the shared libraries hide.
subdir('console')
server_deps = [
  library_deps,
  proto_dep,
  dependency('libuv', version: '>=1.44'),
  dependency('libmicrohttpd', version: '>=0.9.75'),
  dependency('sqlite3', version: '>=3.37'),
]
server_dep = declare_dependency(
  include_directories: private_include,
  dependencies: server_deps,
  link_with: [
    static_library(
      'octway-server',
      [processor_sources, rpc_server_sources, monitor_sources, net_sources],
      [service_sources, recorder_sources, web_sources],
      console_files,
      include_directories: private_include,
      dependencies: server_deps,
    ),
    liboctway_client.get_static_lib(),
    liboctway.get_static_lib(),
  ],
)
