# shellcheck shell=bash disable=SC2154 # $scratch and $address are the caller's
# Games outside the checkout that use an install, for deploy/test and tests/windows/test.

# manual_program PAGE: prints its first C program.
manual_program() {
    # shellcheck disable=SC2016 # the backticks are Markdown's
    sed -n '/^```c$/,/^```$/{/^```$/q;/^```/!p}' "$1"
}

# What the manual says that the client's program prints.
client_output() {
    # shellcheck disable=SC2016
    grep -oP 'It prints `\K[^`]+' docs/clients.md || echo 'the manual does not say'
}

# program NAME: prints a small user of that library. The client's asks the server at $address.
program() {
    case $1 in
    octway)
        cat <<'END'
#include <octway/octway.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    ow_map *map;
    if (argc != 2 || ow_map_load(argv[1], NULL, &map, NULL))
        return 1;
    ow_find find = {{map}, {0}, &(ow_cell){1, 5}, 1, &(ow_goal){12, 4}, 1};
    ow_route route;
    if (ow_search_find(ow_search_create(), &find, NULL, &route, NULL))
        return 1;
    printf("cost %f\n", route.cost);
}
END
        ;;
    octway-client)
        manual_program docs/clients.md | sed "s/127.0.0.1:7411/$address/"
        ;;
    octway-path)
        cat <<'END'
#include <octway/path.h>
#include <stdio.h>

int main(void)
{
    ow_path path = {{1, 5}, {3, 7}, 2, &(ow_move){ow_move_make(1, 2)}, 1}, copy;
    uint8_t bytes[64];
    uint32_t storage[64];
    size_t size, words;
    if (ow_path_encode(&path, bytes, 64, &size) ||
        ow_path_decode(bytes, size, &copy, storage, 64, &words, NULL))
        return 1;
    printf("goal %d,%d\n", copy.goal.x, copy.goal.y);
}
END
        ;;
    esac
}

# functions_of HEADER...: prints those that a library has to export, in order.
functions_of() {
    grep -hE '^[A-Za-z]' "$@" | grep -vE '^(static|typedef)' | grep -oP '\bow_\w+(?=\()' | sort
}

# cmake_game FOLDER PREFIX TARGETS [CMAKE_OPTION...]: builds FOLDER/TARGET.c into FOLDER/build for
# each of the TARGETS, which have semicolons between them. The install must offer no others.
cmake_game() {
    cat >"$1/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.21)
project(game C)
find_package(octway 99 QUIET)
find_package(octway 0.1...<0.2 QUIET)
if(octway_FOUND OR TARGET octway::path)
  message(FATAL_ERROR "the wrong version was taken")
endif()
find_package(octway 0.2 REQUIRED)
foreach(name path octway client)
  find_package(octway 0.2 QUIET COMPONENTS ${name})
  if(name IN_LIST targets AND octway_FOUND)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} octway::${name})
  elseif(name IN_LIST targets OR octway_FOUND OR TARGET octway::${name})
    message(FATAL_ERROR "octway::${name} must be offered only if it is installed, and then always")
  endif()
endforeach()
END
    rm -rf "$1/build"
    cmake -S "$1" -B "$1/build" -G Ninja -DCMAKE_PREFIX_PATH="$2" -Dtargets="$3" "${@:4}"
    ninja -C "$1/build"
}

# compile_decoder PREFIX COMPILER...: makes $scratch/drop/octway_path.o from the two files alone.
compile_decoder() {
    mkdir -p "$scratch/drop"
    cp "$1"/share/octway/decoder/octway_path.[ch] "$scratch/drop"
    (cd "$scratch/drop" && "${@:2}" -std=c11 -pedantic -Wall -Wextra -Werror -c octway_path.c)
}

# The suites that need the decoder and nothing else.
# shellcheck disable=SC2034 # for the scripts that read this one
decoder_tests=(tests/path/{conversion_vectors,geometry,path,timeline_vectors,walk}.c)

# build_decoder_test PROGRAM SOURCE COMPILER [ARGUMENT...]: links a suite with that object. The
# single header comes first, and so stands in for those whose guards it has.
build_decoder_test() {
    "$3" -o "$1" -include "$scratch/drop/octway_path.h" -Iinclude -Isrc -Itests "$2" \
        "$scratch/drop/octway_path.o" "${@:4}" -lm
}
