# These never allocate, and are all that liboctway-path needs.
base_sources = files('base64.c', 'error.c', 'utf8.c')
container_sources = files('aligned.c', 'arena.c', 'array.c', 'buffer.c', 'number.c')
