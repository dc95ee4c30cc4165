# Built on request: ninja -C build benchmarks
workloads = declare_dependency(
  include_directories: include_directories('../tests'),
  sources: files('../tests/support/maps.c'),
  dependencies: server_dep,
)
cjson = dependency('libcjson', required: false, disabler: true)

benchmarks = []
foreach name, needs : {'tcp': [], 'load': cjson, 'rules': [], 'replan': []}
  program = executable(name, name + '.c', dependencies: [workloads, needs], build_by_default: false)
  if not is_disabler(program)
    benchmarks += program
  endif
endforeach
alias_target('benchmarks', benchmarks)
