#!/usr/bin/env bash
# Builds the archives, the wheel and the npm package into dist/. Its argument is a Python that has hatchling.
set -euo pipefail
python=$1
cd "$(dirname "$0")/../.."
mkdir -p dist
dist=$PWD/dist
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
version=$(sed -n 's/^const Version = "\(.*\)"$/\1/p' ext/ext.go)
rm -f dist/sqlite-hmm-* dist/sqlite_hmm-* dist/SHA256SUMS

archive() {
  local os=$1 arch=$2 compiler=$3 library=$4 suffix=${5:-}
  local name=sqlite-hmm-$version-$os-$arch
  local build=(env CGO_ENABLED=1 GOOS="$os" GOARCH="$arch" CC="$compiler" go build -trimpath -ldflags '-s -w')
  command -v "$compiler" >/dev/null || { echo "make dist needs $compiler; docs/development.md lists the packages" >&2; exit 1; }
  "${build[@]}" -buildmode=c-shared -o "$stage/$name/$library" ./cmd/libhmm
  "${build[@]}" -o "$stage/$name/sqlite-hmm$suffix" ./cmd/sqlite-hmm
  cp -R README.md CHANGELOG.md docs "$stage/$name"
  if [ "$os" = windows ]; then
    (cd "$stage" && zip -qr "$dist/$name.zip" "$name")
  else
    tar -C "$stage" -czf "dist/$name.tar.gz" "$name"
  fi
}

host_os=$(go env GOHOSTOS) host_arch=$(go env GOHOSTARCH)
if [ "$host_os" = darwin ]; then
  archive darwin "$host_arch" cc hmm.dylib
else
  archive linux amd64 x86_64-linux-gnu-gcc hmm.so
  archive linux arm64 aarch64-linux-gnu-gcc hmm.so
  archive windows amd64 x86_64-w64-mingw32-gcc hmm.dll .exe
fi

"$python" -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir dist ./ext/python

cp -R ext/node "$stage/node"
cp "$stage/sqlite-hmm-$version-$host_os-$host_arch"/hmm.* "$stage/node"
(
  cd "$stage/node"
  npm pkg set version="$version" "os[0]=$(node -p process.platform)" "cpu[0]=$(node -p process.arch)"
  npm pack --silent --pack-destination "$dist" >/dev/null
)

cd dist
shasum -a 256 sqlite-hmm-* sqlite_hmm-* | tee SHA256SUMS
