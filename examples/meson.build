examples = [
  executable('hello', 'hello.c', dependencies: octway_dep),
  executable('robot', 'robot.c', dependencies: octway_dep),
  executable(
    'game_server',
    files('sync/crowd.c', 'sync/game_server.c', 'sync/zone.c'),
    dependencies: octway_client_dep,
  ),
  executable('armies_game', 'armies/game.c', dependencies: octway_client_dep),
  executable('game_client', 'sync/game_client.c', dependencies: octway_path_dep),
]
alias_target('examples', examples)
