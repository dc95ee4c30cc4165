project(
  'octway',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DOW_VERSION="@0@"'.format(meson.project_version()),
  get_option('x86_extensions') ? ['-DOW_X86_EXTENSIONS'] : [],
  cc.get_supported_arguments(
    # A fused multiply-add would round costs differently from one machine to the next.
    '-ffp-contract=off',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    # Zero is the default of every field.
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

subdir('proto')
subdir('src')

octway = executable('octway', cli_sources, dependencies: server_dep, install: true)
install_subdir('include/octway', install_dir: get_option('includedir'))

if not meson.is_subproject()
  subdir('examples')
  subdir('tests')
  subdir('bench')
endif
