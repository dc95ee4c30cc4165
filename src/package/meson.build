# What an install offers to builds that are not Meson's.
custom_target(
  'decoder',
  input: [path_headers, base_sources, path_sources],
  output: ['octway_path.c', 'octway_path.h'],
  depfile: 'octway_path.d',
  command: [find_program('amalgamate'), meson.project_version(), '@OUTPUT@', '@DEPFILE@', '@INPUT@'],
  install: true,
  install_dir: get_option('datadir') / 'octway/decoder',
)

cmake_libraries = {'octway': [liboctway, library_deps]}
if with_client
  cmake_libraries += {'client': [liboctway_client, [protobuf_c]]}
endif

cmake_calls = []
foreach name, library : cmake_libraries
  shared = library[0].get_shared_lib()
  call = [name, fs.name(library[0].get_static_lib().full_path()), fs.name(shared.full_path())]
  if on_windows
    call += 'IMPORT'
    call += (cc.get_argument_syntax() == 'msvc' ? '@0@.lib' : 'lib@0@.dll.a').format(shared.name())
  endif
  call += 'NEEDS'
  foreach needed : library[1]
    if needed.found() and needed.type_name() == 'pkgconfig'
      call += needed.name()
    endif
  endforeach
  cmake_calls += '_octway_library(@0@)'.format(' '.join(call))
endforeach

cmake_facts = {
  'version': meson.project_version(),
  'pointer_size': cc.sizeof('void *'),
  'libdir': get_option('prefix') / get_option('libdir'),
  'shared_dir': get_option('prefix') / get_option(on_windows ? 'bindir' : 'libdir'),
  'includedir': get_option('prefix') / get_option('includedir'),
  'libm': libm.found() ? 'm' : '',
  'path_library': fs.name(liboctway_path.full_path()),
  'libraries': '\n'.join(cmake_calls),
}
foreach file : ['octway-config.cmake', 'octway-config-version.cmake']
  configure_file(
    input: file + '.in',
    output: file,
    configuration: cmake_facts,
    install_dir: get_option('libdir') / 'cmake/octway',
  )
endforeach
