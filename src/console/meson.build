console_files = custom_target(
  output: 'files.c',
  depfile: 'files.d',
  command: [find_program('embed'), find_program('esbuild'), meson.current_source_dir(), '@OUTPUT@'],
)
