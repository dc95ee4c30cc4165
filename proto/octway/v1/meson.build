protoc = find_program('protoc')
proto_sources = []
proto_headers = []
foreach name : ['path', 'observe', 'service']
  generated = custom_target(
    input: name + '.proto',
    output: [name + '.pb-c.c', name + '.pb-c.h'],
    command: [protoc, '-I', proto_root, '--c_out', proto_build_root, proto_root / 'octway/v1/@PLAINNAME@'],
  )
  install_data(name + '.proto', install_dir: get_option('includedir') / 'octway/v1')
  proto_sources += generated
  proto_headers += generated[1]
endforeach
