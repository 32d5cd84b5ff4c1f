# shellcheck shell=bash
# Functions that the project's scripts share. Source this from the project's root.

llvm_bin=/usr/lib/llvm-22/bin

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; assuming that the equivalents of these are installed: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  # An unrelated source that is out of reach must not stop the installation.
  "${as_root[@]}" apt-get -qq update || true
  "${as_root[@]}" apt-get -qq install -y --no-install-recommends "${missing[@]}"
}

# Installs the distribution's SPIRV-LLVM-Translator for LLVM 22, or puts Debian unstable's in build/.
get_spirv_translator() {
  local package=libllvmspirvlib-22-dev
  [[ ! -d build/spirv/lib ]] || return 0
  if ! command -v apt-cache >/dev/null || apt-cache show "$package" &>/dev/null; then
    install_packages "$package"
  elif utils/get-spirv-translator build/spirv; then
    # CMake looks for it again, having warned that it was missing.
    [[ ! -f build/CMakeCache.txt ]] || touch build/CMakeCache.txt
  fi
}

# Installs what utils/packages.txt lists, and builds the named targets, or all, into build/.
build_project() {
  local packages
  mapfile -t packages < <(grep -v '^#' utils/packages.txt | grep .)
  install_packages "${packages[@]}"
  get_spirv_translator
  # Only gen-intel needs these, and CMake warns if it has to leave that out.
  utils/igc/get-headers build/igc || true
  # Without this, ccache skips every file that uses the precompiled header.
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  if [[ ! -f build/build.ninja ]]; then
    cmake -S . -B build -G Ninja --log-level=WARNING \
      -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
      -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
      -DCMAKE_{EXE,SHARED,MODULE}_LINKER_FLAGS=--ld-path="$llvm_bin/ld.lld"
  fi
  ninja -C build "$@"
}
