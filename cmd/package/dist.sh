#!/usr/bin/env bash
# Builds an archive and a wheel for each platform, and one npm package, into dist/.
# Its argument is the folder of the tools that make tools installs.
set -euo pipefail
tools=$1
cd "$(dirname "$0")/../.."
mkdir -p dist
dist=$PWD/dist
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
version=$(sed -n 's/^const Version = "\(.*\)"$/\1/p' ext/ext.go)
rm -f dist/sqlite-hmm-* dist/sqlite_hmm-* dist/SHA256SUMS
[ -x "$tools/bin/zig" ] || { echo "make dist needs zig; run make tools" >&2; exit 1; }
cp -R ext/node "$stage/node"
go build -o "$stage/notices" ./cmd/package/notices
mingw=$tools/lib/zig/libc/mingw/COPYING

# Go links these on macOS. Stubs that list what it imports from each spare the need for Apple's SDK.
stub() {
  local symbols
  symbols=$(grep -rh --include '*.go' "^//go:cgo_import_dynamic .* \"$2\"" "$(go env GOROOT)/src/"{crypto,internal} |
    awk '{print "_" $3}' | sort -u | paste -sd, -)
  mkdir -p "$(dirname "$stage/macos/$1")"
  cat >"$stage/macos/$1" <<TBD
--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '$2'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ $symbols ]
...
TBD
}
stub libresolv.tbd /usr/lib/libresolv.9.dylib
for name in CoreFoundation Security; do
  stub $name.framework/$name.tbd /System/Library/Frameworks/$name.framework/Versions/A/$name
done

# Its arguments: Go's names for the platform, zig's, the wheel's, Node's, and the library's.
package() {
  local os=$1 arch=$2 target=$3 wheel=$4 node=$5 library=$6
  local name=sqlite-hmm-$version-$os-$arch program=sqlite-hmm flags='-s -w' notices=("$stage/notices")
  [ "$os" = windows ] && program+=.exe && notices+=(-mingw "$mingw")
  [ "$os" = darwin ] && flags+=" -extldflags '-L$stage/macos -F$stage/macos'"
  local build=(env CGO_ENABLED=1 GOOS="$os" GOARCH="$arch" CC="$tools/bin/zig cc -target $target"
    go build -trimpath -tags netgo,osusergo -ldflags "$flags")
  "${build[@]}" -buildmode=c-shared -o "$stage/$os-$arch/$library" ./cmd/libhmm
  "${build[@]}" -o "$stage/$os-$arch/$program" ./cmd/sqlite-hmm

  mkdir -p "$stage/$name" "$stage/node/lib/$node"
  cp -R "$stage/$os-$arch"/{"$library","$program"} README.md CHANGELOG.md docs examples "$stage/$name"
  cp "$stage/$name/$library" "$stage/node/lib/$node"
  "${notices[@]}" "$stage/$name"/{"$library","$program"} >"$stage/$name/THIRD_PARTY_NOTICES.txt"
  "${notices[@]}" "$stage/$name/$library" >"$stage/$os-$arch/notices.txt"
  if [ "$os" = windows ]; then
    (cd "$stage" && "$tools/bin/python" -m zipfile --create "$dist/$name.zip" "$name")
  else
    tar -C "$stage" -czf "dist/$name.tar.gz" "$name"
  fi
  HMM_WHEEL_LIBRARY=$stage/$name/$library HMM_WHEEL_PLATFORM=$wheel HMM_WHEEL_NOTICES=$stage/$os-$arch/notices.txt \
    "$tools/bin/python" -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir dist ./ext/python
}

package linux amd64 x86_64-linux-gnu.2.17 manylinux_2_17_x86_64.manylinux2014_x86_64 linux-x64 hmm.so
package linux arm64 aarch64-linux-gnu.2.17 manylinux_2_17_aarch64.manylinux2014_aarch64 linux-arm64 hmm.so
package windows amd64 x86_64-windows-gnu win_amd64 win32-x64 hmm.dll
package darwin arm64 aarch64-macos.12.0 macosx_12_0_arm64 darwin-arm64 hmm.dylib
package darwin amd64 x86_64-macos.12.0 macosx_12_0_x86_64 darwin-x64 hmm.dylib

"$stage/notices" -mingw "$mingw" "$stage"/node/lib/*/* >"$stage/node/THIRD_PARTY_NOTICES.txt"
(cd "$stage/node" && npm pkg set version="$version" && npm pack --silent --pack-destination "$dist" >/dev/null)

cd dist
shasum -a 256 sqlite-hmm-* sqlite_hmm-* | tee SHA256SUMS
