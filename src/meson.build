path_sources = files(
  'base/base64.c',
  'base/error.c',
  'base/utf8.c',
  'path/codec.c',
  'path/geometry.c',
  'path/moves_text.c',
  'path/path.c',
  'path/token.c',
  'path/walk.c',
  'path/wire.c',
)

library_sources = files(
  'formats/ascii.c',
  'formats/characters.c',
  'formats/csv.c',
  'formats/csv_line.c',
  'formats/description_check.c',
  'formats/description_read.c',
  'formats/description_write.c',
  'formats/draft.c',
  'formats/file.c',
  'formats/folder.c',
  'formats/image.c',
  'formats/json.c',
  'formats/ldtk.c',
  'formats/ldtk_rule.c',
  'formats/lexer.c',
  'formats/literal.c',
  'formats/load.c',
  'formats/mask.c',
  'formats/moving_ai.c',
  'formats/names.c',
  'formats/numbers.c',
  'formats/options.c',
  'formats/path_text.c',
  'formats/picture.c',
  'formats/pnm.c',
  'formats/references.c',
  'formats/ros.c',
  'formats/scenarios.c',
  'formats/table.c',
  'formats/tiled/canvas.c',
  'formats/tiled/chosen_rule.c',
  'formats/tiled/default_rule.c',
  'formats/tiled/layer_data.c',
  'formats/tiled/layers.c',
  'formats/tiled/marks.c',
  'formats/tiled/objects.c',
  'formats/tiled/pass.c',
  'formats/tiled/read.c',
  'formats/tiled/rule.c',
  'formats/tiled/shapes.c',
  'formats/tiled/terrain.c',
  'formats/tiled/tilesets.c',
  'formats/value.c',
  'formats/writers.c',
  'formats/xml.c',
  'map/bitmap.c',
  'map/costs.c',
  'map/ground.c',
  'map/hash.c',
  'map/line.c',
  'map/map.c',
  'map/regions.c',
  'search/any_angle.c',
  'search/check.c',
  'search/crowd.c',
  'search/fewest_turns.c',
  'search/find.c',
  'search/flood.c',
  'search/goals.c',
  'search/index/diagonals.c',
  'search/index/distances.c',
  'search/index/ends.c',
  'search/index/graph.c',
  'search/index/guide.c',
  'search/index/hub_order.c',
  'search/index/hubs.c',
  'search/index/index.c',
  'search/index/labeller.c',
  'search/index/labels_cross.c',
  'search/index/labels_pack.c',
  'search/index/landmarks_build.c',
  'search/index/landmarks_cross.c',
  'search/index/links.c',
  'search/index/route.c',
  'search/jps.c',
  'search/leg.c',
  'search/lines.c',
  'search/meter.c',
  'search/nearest.c',
  'search/overlay.c',
  'search/pocket.c',
  'search/price.c',
  'search/pursue.c',
  'search/reach.c',
  'search/replan.c',
  'search/rules.c',
  'search/search.c',
  'search/sight.c',
  'search/trail.c',
  'search/view.c',
  'search/wave.c',
)

client_sources = files(
  'base/address.c',
  'client/client.c',
  'client/pending.c',
  'client/remembered.c',
  'client/replica.c',
  'client/replies.c',
  'client/requests.c',
  'client/traffic.c',
  'protocol/envelope.c',
  'protocol/parts.c',
)

server_sources = files(
  'base/server_limits.c',
  'monitor/log.c',
  'monitor/metrics.c',
  'net/access.c',
  'net/connection.c',
  'net/errand.c',
  'net/http.c',
  'net/http_guard.c',
  'net/http_visit.c',
  'net/intake.c',
  'net/job.c',
  'net/pool.c',
  'net/processors.c',
  'net/server.c',
  'observe/database.c',
  'observe/feed.c',
  'observe/matches.c',
  'observe/pages.c',
  'observe/record.c',
  'observe/recorder.c',
  'observe/schema.c',
  'observe/spectate.c',
  'observe/steps.c',
  'observe/store.c',
  'observe/upkeep.c',
  'observe/writer.c',
  'protocol/describe.c',
  'protocol/json_read.c',
  'protocol/json_write.c',
  'service/catalog.c',
  'service/check.c',
  'service/find.c',
  'service/info.c',
  'service/keeper.c',
  'service/maps.c',
  'service/path_log.c',
  'service/reach.c',
  'service/reply.c',
  'service/request.c',
  'service/service.c',
  'service/settings.c',
  'service/sight.c',
  'service/source.c',
  'service/tally.c',
  'service/watcher.c',
  'web/ask.c',
  'web/console.c',
  'web/matches.c',
  'web/paths.c',
  'web/status.c',
)

cli_sources = files(
  'cli/bench.c',
  'cli/case.c',
  'cli/check.c',
  'cli/cli.c',
  'cli/engine.c',
  'cli/engine_shelf.c',
  'cli/find.c',
  'cli/flags.c',
  'cli/forms.c',
  'cli/host.c',
  'cli/local.c',
  'cli/main.c',
  'cli/map.c',
  'cli/observe.c',
  'cli/path.c',
  'cli/query.c',
  'cli/reach.c',
  'cli/replay.c',
  'cli/serve.c',
  'cli/sight.c',
  'cli/sightings.c',
  'cli/test.c',
)

public_include = include_directories('../include')
private_include = [public_include, include_directories('.')]
libm = cc.find_library('m', required: false)
threads = dependency('threads')
pkgconfig = import('pkgconfig')

# Paths and walks alone, for a game client. The other two libraries have it inside them.
liboctway_path = static_library(
  'octway-path',
  path_sources,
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
  files('base/arena.c', 'base/array.c', 'base/buffer.c', 'base/number.c'),
  include_directories: private_include,
  gnu_symbol_visibility: 'hidden',
)

library_deps = [
  libm,
  threads,
  dependency('libxxhash'),
  dependency('libcjson'),
  dependency('expat'),
  dependency('zlib'),
  dependency('libzstd'),
  dependency('spng'),
  dependency('yaml-0.1'),
]
liboctway = both_libraries(
  'octway',
  library_sources,
  include_directories: private_include,
  dependencies: library_deps,
  link_whole: [liboctway_path, containers],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
octway_dep = declare_dependency(include_directories: public_include, link_with: liboctway)
meson.override_dependency('octway', octway_dep)
pkgconfig.generate(liboctway, description: 'Exact grid pathfinding')

if not with_client
  subdir_done()
endif

liboctway_client = both_libraries(
  'octway-client',
  client_sources,
  include_directories: private_include,
  dependencies: [libm, proto_dep],
  link_whole: [liboctway_path, containers, libproto],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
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
  dependency('libuv'),
  dependency('libmicrohttpd'),
  dependency('sqlite3'),
]
server_dep = declare_dependency(
  include_directories: private_include,
  dependencies: server_deps,
  link_with: [
    static_library(
      'octway-server',
      server_sources,
      console_files,
      include_directories: private_include,
      dependencies: server_deps,
    ),
    liboctway_client.get_static_lib(),
    liboctway.get_static_lib(),
  ],
)
