project(
  'octway',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

# Raise it once in each release in which a public struct grows.
soversion = '1'

cc = meson.get_compiler('c')
with_assertions = get_option('debug') or get_option('b_sanitize') != 'none'
on_windows = host_machine.system() == 'windows'

# On Windows GCC keeps the stack aligned to 16 bytes, yet spills AVX registers with moves that need
# 32 (its bug 54412). The assembler can make those unaligned, but link-time optimisation may drop its
# option.
extension_args = get_option('x86_extensions') ? ['-DOW_X86_EXTENSIONS'] : []
if extension_args != [] and on_windows and cc.get_id() == 'gcc'
  unaligned_moves = '-Wa,-muse-unaligned-vector-move'
  can_spill = cc.has_argument(unaligned_moves) and not get_option('b_lto')
  extension_args = can_spill ? extension_args + unaligned_moves : []
endif

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DOW_VERSION="@0@"'.format(meson.project_version()),
  with_assertions ? [] : ['-DNDEBUG'],
  extension_args,
  # Atomics are optional to MSVC, and it does not know `#pragma GCC unroll`.
  cc.get_id() == 'msvc' ? ['/experimental:c11atomics', '/wd4068'] : [],
  get_option('fuzz') ? ['-fsanitize=fuzzer-no-link'] : [],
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

# A game that embeds the engine gets only what it asks for.
with_formats = get_option('formats')
with_service = get_option('service').disable_auto_if(meson.is_subproject()).require(
  with_formats,
  error_message: 'the service reads map files, so it needs -Dformats=true',
).allowed()
with_client = with_service or get_option('client')

# The public headers of each part.
path_headers = files(
  'include/octway/version.h',
  'include/octway/status.h',
  'include/octway/path.h',
  'include/octway/geometry.h',
  'include/octway/walk.h',
  'include/octway/timeline.h',
  'include/octway/clock.h',
)
library_headers = path_headers + files(
  'include/octway/map.h',
  'include/octway/search.h',
  'include/octway/index.h',
  'include/octway/plan.h',
  'include/octway/replan.h',
  'include/octway/travel.h',
)
if with_formats
  library_headers += files(
    'include/octway/description.h',
    'include/octway/load.h',
    'include/octway/octway.h',
  )
endif
install_headers(library_headers, subdir: 'octway')

if with_client
  install_headers('include/octway/client.h', 'include/octway/messages.h', subdir: 'octway')
  subdir('proto')
endif
subdir('src')
subdir('src/package')

if with_service
  octway = executable('octway', cli_sources, dependencies: server_dep, install: true)
  install_man('docs/octway.1')
endif

if with_service and not meson.is_subproject()
  subdir('examples')
  subdir('tests')
  subdir('bench')
  subdir('fuzz')
elif get_option('tests').enabled() and not meson.is_subproject()
  subdir('tests')
endif
