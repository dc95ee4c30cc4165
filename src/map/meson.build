map_sources = files(
  'bitmap.c',
  'costs.c',
  'features.c',
  'hash.c',
  'line.c',
  'map.c',
  'patches.c',
  'regions.c',
  'walkable.c',
)
