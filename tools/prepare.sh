# shellcheck shell=bash
# What the scripts beside this one share: installing packages, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${AMR_BUILD_DIR:-$root/build}

product_packages=(g++ cmake ninja-build clang-19 libclang-19-dev libclang-cpp19-dev llvm-19-dev libfmt-dev
  libpng-dev libstb-dev libutfcpp-dev nlohmann-json3-dev fonts-dejavu-core libhdf5-dev libnetcdf-dev libopenmpi-dev
  openmpi-bin python3-dev python3-numpy pybind11-dev)
example_packages=(libcli11-dev libtomlplusplus-dev)
# shellcheck disable=SC2034
test_packages=(llvm-19-tools libomp-19-dev libgtest-dev libgmock-dev python3 python3-h5py python3-netcdf4 sac2mseed
  dpkg-dev file git make pkgconf libgdal-dev ccache python3-matplotlib python3-mpi4py python3-xarray python3-pip)
# shellcheck disable=SC2034
other_gpu_packages=(clang-tools-19 lld-19 libamdhip64-dev rocm-device-libs)

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This system has no Debian packages. The build needs the like of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  echo "Installing: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" \
    </dev/null >&2
}

require_micromamba() {
  command -v micromamba >/dev/null && return
  echo "This check installs packages from conda-forge, and needs micromamba on the PATH." >&2
  exit 1
}

# configure FOLDER [CMake options]. Only a fault is shown. The Python is the one that has the system's packages.
configure() {
  local log
  log=$(cmake -S "$root" -B "$1" -G Ninja -DPython3_EXECUTABLE=/usr/bin/python3 "${@:2}" 2>&1) || {
    echo "$log" >&2
    exit 1
  }
}

# Configures for the examples. A new folder leaves out the tests, whose packages may be missing.
prepare_examples() {
  install_packages "${product_packages[@]}" "${example_packages[@]}"
  [[ -f $build/build.ninja ]] || configure "$build" -DBUILD_TESTING=OFF
}

# compile FOLDER [targets]. Where ccache is used, the folders share what they compile alike.
compile() {
  CCACHE_BASEDIR=$1 cmake --build "$1" --parallel "$(nproc)" --target "${@:2}" >&2
}
