# shellcheck shell=bash
# Has Go work with Debian's packages and no network. It is read from the root of the repository, by
# a script that has a folder $scratch.
deploy/packages golang-go golang-google-protobuf-dev
export GOENV=off GOWORK=off GOPROXY=off GOSUMDB=off GOPRIVATE='' GONOPROXY=''
export GOFLAGS=-buildvcs=false

# use_debian_protobuf GO_MOD: Debian's copy of the runtime takes the place of that module. What the
# runtime requires is only for its own tests, and is left out.
use_debian_protobuf() {
    local module=google.golang.org/protobuf excludes
    local folder=/usr/share/gocode/src/$module
    mapfile -t excludes < <(awk '/^\t/ { print "-exclude=" $1 "@" $2 }' "$folder/go.mod")
    go mod edit "-replace=$module=$folder" "${excludes[@]}" "$1"
}

# Makes $scratch/module, a copy that builds, since the checkout's go.mod must stay as users need it.
# shellcheck disable=SC2154 # $scratch
copy_module() {
    cp -r clients/go "$scratch/module"
    use_debian_protobuf "$scratch/module/go.mod"
}
