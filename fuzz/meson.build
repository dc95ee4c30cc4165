fuzzers = []
foreach name, extra : {
  'descriptions': [],
  'frames': ['services.c'],
  'json': ['services.c'],
  'logs': [],
  'map': [],
  'paths': [],
  'plans': [],
  'timelines': [],
}
  fuzzers += executable(
    name,
    [name + '.c', extra],
    dependencies: server_dep,
    link_args: ['-fsanitize=fuzzer', name == 'map' ? ['-Wl,--wrap=ow_file_read'] : []],
    build_by_default: false,
  )
endforeach
alias_target('fuzzers', fuzzers)
