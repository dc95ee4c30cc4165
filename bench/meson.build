# Built on request: ninja -C build benchmarks
workloads = declare_dependency(
  include_directories: include_directories('../tests'),
  sources: files('../tests/support/channel.c', '../tests/support/maps.c'),
  dependencies: server_dep,
)


benchmarks = []
foreach name : [
  'bytes',
  'index',
  'kinds',
  'load',
  'overload',
  'plan',
  'record',
  'reload',
  'replan',
  'rules',
  'scale',
  'soak',
  'stress',
  'tcp',
  'travel',
  'views',
  'worlds',
]
  benchmarks += executable(name, name + '.c', dependencies: workloads, build_by_default: false)
endforeach
benchmarks += executable('finds', 'go/finds.c', dependencies: workloads, build_by_default: false)
alias_target('benchmarks', benchmarks)
