web_sources = files(
  'ask.c',
  'console.c',
  'files.c',
  'long_work.c',
  'matches.c',
  'pasted.c',
  'paths.c',
  'status.c',
)
