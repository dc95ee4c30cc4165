library_sources = files(
  'base/arena.c',
  'base/array.c',
  'base/buffer.c',
  'base/error.c',
  'base/number.c',
  'base/utf8.c',
  'formats/characters.c',
  'formats/draft.c',
  'formats/file.c',
  'formats/folder.c',
  'formats/lexer.c',
  'formats/literal.c',
  'formats/load.c',
  'formats/moving_ai.c',
  'formats/numbers.c',
  'formats/options.c',
  'formats/picture.c',
  'formats/scenarios.c',
  'formats/table.c',
  'formats/value.c',
  'map/bitmap.c',
  'map/costs.c',
  'map/ground.c',
  'map/hash.c',
  'map/line.c',
  'map/map.c',
  'map/regions.c',
  'path/codec.c',
  'path/moves_text.c',
  'path/path.c',
  'path/wire.c',
  'search/find.c',
  'search/jps.c',
  'search/meter.c',
  'search/price.c',
  'search/rules.c',
  'search/search.c',
  'search/trail.c',
  'search/view.c',
  'search/wave.c',
)

server_sources = files(
  'base/address.c',
  'base/server_limits.c',
  'client/channel.c',
  'client/messages.c',
  'net/connection.c',
  'net/intake.c',
  'net/pool.c',
  'net/server.c',
  'protocol/envelope.c',
  'service/catalog.c',
  'service/find.c',
  'service/info.c',
  'service/reply.c',
  'service/request.c',
  'service/service.c',
)

cli_sources = files(
  'cli/bench.c',
  'cli/cli.c',
  'cli/engine.c',
  'cli/find.c',
  'cli/flags.c',
  'cli/main.c',
  'cli/map.c',
  'cli/query_flags.c',
  'cli/serve.c',
  'cli/stock.c',
)

public_include = include_directories('../include')
private_include = [public_include, include_directories('.')]

library_deps = [cc.find_library('m', required: false), dependency('libxxhash')]
liboctway = both_libraries(
  'octway',
  library_sources,
  include_directories: private_include,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
octway_dep = declare_dependency(include_directories: public_include, link_with: liboctway)

# The binary, the tests and the benchmarks also use what the shared library hides.
server_deps = [library_deps, proto_dep, dependency('libuv'), dependency('threads')]
server_dep = declare_dependency(
  include_directories: private_include,
  dependencies: server_deps,
  link_with: [
    static_library(
      'octway-server',
      server_sources,
      include_directories: private_include,
      dependencies: server_deps,
    ),
    liboctway.get_static_lib(),
  ],
)
