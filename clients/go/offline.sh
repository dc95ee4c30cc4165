# shellcheck shell=bash
# Has Go work with Debian's packages and no network. It is read from the root of the repository, by
# a script that has a folder $scratch.
debian_protobuf=/usr/share/gocode/src/google.golang.org/protobuf
export GOENV=off GOWORK=off GOPROXY=off GOSUMDB=off GOPRIVATE='' GONOPROXY='' GOFLAGS=''

# For building in the checkout. Debian's copy of the runtime does not have the sum in go.sum, so it
# takes the place of that module, in a copy of go.mod.
# shellcheck disable=SC2154
use_debian_protobuf() {
    cp clients/go/go.{mod,sum} "$scratch"
    go mod edit -replace "google.golang.org/protobuf=$debian_protobuf" "$scratch/go.mod"
    export GOFLAGS="-modfile=$scratch/go.mod -buildvcs=false"
}
