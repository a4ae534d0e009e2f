# shellcheck shell=bash
# Finds what ./dev needs. What is missing or too old comes from conda-forge, each package in a folder of its own below
# .deps, of which only the programs and pkg-config files that we asked for are put on the search paths.

deps=$PWD/.deps
export PATH=$deps/bin:$PATH
export PKG_CONFIG_PATH=$deps/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
dependency_options=()

die() {
  echo "dev: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

need_program() { has "$1" || die "install $2"; }

# from_conda SPEC FILE...: installs a package and links its FILEs. Fails if it cannot be had.
from_conda() {
  local spec=$1 tool file
  local prefix=$deps/packages/${spec%%[=>]*}
  shift
  tool=$(command -v micromamba mamba conda | head -n 1) || true
  [[ -n $tool ]] || return 1
  echo "dev: installing $spec from conda-forge into .deps" >&2
  rm -rf "$prefix"
  "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$spec" >&2 || return 1
  mkdir -p "$deps/bin" "$deps/pkgconfig"
  for file; do
    if [[ $file == *.pc ]]; then
      ln -sf "$(find "$prefix" -name "$file" | head -n 1)" "$deps/pkgconfig/"
    else
      ln -sf "$prefix/bin/$file" "$deps/bin/"
    fi
  done
  hash -r
}

# need_tool PROGRAM VERSION_PATTERN SPEC: the program's --version must match the pattern.
need_tool() {
  [[ $("$1" --version 2>&1) =~ $2 ]] || from_conda "$3" "$1" ||
    die "install $3 for $1, or micromamba, mamba or conda, with which ./dev installs it itself"
}

has_recent_grammar() {
  local folder
  folder=$(pkg-config --variable=includedir SPIRV-Headers 2>/dev/null) &&
    grep -qs SPV_EXT_descriptor_heap "$folder/spirv/unified1/spirv.core.grammar.json"
}

need_build_dependencies() {
  [[ -n ${CXX-} ]] || need_program c++ "a C++20 compiler: GCC 12, Clang 14 or later"
  need_tool python3 'Python 3\.[1-9][0-9]' 'python>=3.10'
  need_tool meson '^[1-9]' 'meson>=1.0'
  need_tool ninja '^[1-9]' ninja
  need_tool pkg-config '^[0-9]' pkg-config

  # Meson turns to the wraps for what it does not find, but would take an old grammar.
  local fallbacks=''
  has_recent_grammar || from_conda 'spirv-headers>=1.4.341' SPIRV-Headers.pc || fallbacks=SPIRV-Headers
  pkg-config --atleast-version=9 fmt || from_conda 'fmt>=9' fmt.pc || true
  # What we build must not need .deps to run.
  local header_only=false
  [[ -e $deps/pkgconfig/fmt.pc ]] && header_only=true
  # shellcheck disable=SC2034  # ./dev passes them to Meson.
  dependency_options=("-Dforce_fallback_for=$fallbacks" "-Dfmt_header_only=$header_only")
}

need_test_dependencies() {
  need_build_dependencies
  pkg-config --atleast-version=3 catch2-with-main || from_conda 'catch2=3' catch2.pc catch2-with-main.pc || true
  [[ $(spirv-val --version 2>&1) =~ Tools\ v?20(2[6-9]|[3-9][0-9]) ]] || install_spirv_tools
  need_tool glslang 'Glslang Version: 11:(1[4-9]|[2-9][0-9])' 'glslang>=14'
}

install_spirv_tools() {
  from_conda 'spirv-tools=2026.4' spirv-val spirv-as spirv-dis spirv-opt SPIRV-Tools.pc ||
    die "install SPIRV-Tools 2026.1 or later, or micromamba, mamba or conda, with which ./dev installs it itself"
}

need_benchmark_dependencies() {
  pkg-config --atleast-version=2026 SPIRV-Tools || install_spirv_tools
}

# Their versions are pinned because each release formats and warns a little differently.
need_linters() {
  local tool
  mkdir -p "$deps/bin"
  for tool in clang-format clang-tidy; do
    if has $tool-14; then ln -sf "$(command -v $tool-14)" "$deps/bin/$tool"; fi
  done
  need_tool clang-format 'version 14\.' 'clang-format=14'
  need_tool clang-tidy 'version 14\.' 'clang-tools=14'
  need_tool ruff ' 0\.16\.' 'ruff=0.16'
  need_tool mypy ' 2\.3\.' 'mypy=2.3'
  need_tool shellcheck 'version: 0\.9\.' 'shellcheck=0.9'
}

fail_to_configure() {
  cat >&2 <<'EOF'

dev: Meson could not configure the build. If a dependency could not be downloaded, install either
  - micromamba, mamba or conda, with which ./dev installs everything itself, or
  - SPIRV-Headers of Vulkan SDK 1.4.341 or later, fmt 9 or later and, for the tests, Catch2 3, where pkg-config
    finds them.
With older SPIRV-Headers, `meson setup build && meson compile -C build` builds a tool that knows fewer extensions.
EOF
  exit 1
}
