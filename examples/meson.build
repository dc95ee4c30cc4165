robot = executable('robot', 'robot.c', dependencies: octway_dep)
