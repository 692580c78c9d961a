# What the scripts share. Each sources this, and then runs from the project's root.
# shellcheck shell=bash
set -euo pipefail
caller_dir=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck disable=SC2034
build_packages=(g++ cmake ninja-build ccache libboost-dev librandom123-dev)
# shellcheck disable=SC2034
test_packages=("${build_packages[@]}" libgtest-dev libgmock-dev nlohmann-json3-dev libbenchmark-dev libomp-19-dev)
export CMAKE_{C,CXX,CUDA}_COMPILER_LAUNCHER=ccache

# Installs those of the given Debian or Ubuntu packages that are missing.
install_packages() {
  local missing=() package sudo=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Going on as if their packages ${missing[*]} were installed." >&2
    return 0
  fi
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build_target TARGET PRESET [CMAKE OPTION...]
build_target() {
  cmake --preset "${@:2}" --no-warn-unused-cli --log-level=WARNING >/dev/null
  cmake --build --preset "$2" --parallel "$(nproc)" --target "$1"
}

# build PRESET [CMAKE OPTION...]
build() { build_target all "$@"; }

has_conda() { command -v micromamba mamba conda >/dev/null; }

has_nvcc() { command -v nvcc >/dev/null; }

has_gpu() { has_nvcc && nvidia-smi -L >/dev/null 2>&1; }

# is_at_least VERSION TEXT: whether the first number in TEXT is that version or a later one.
is_at_least() {
  [[ $2 =~ [0-9]+(\.[0-9]+)* ]] && printf '%s\n' "$1" "${BASH_REMATCH[0]}" | sort --check=quiet --version-sort
}

# Puts JDK 25 or later on the PATH, from conda-forge if the machine has none, and checks for Maven 3.10 or later.
# Neither Debian nor conda-forge has that Maven, so the user is told to install it.
install_java() {
  if ! is_at_least 25 "$("${JAVA_HOME:+$JAVA_HOME/bin/}javac" --version 2>/dev/null)"; then
    echo "There is no JDK 25 or later in JAVA_HOME or on the PATH, so the one in scripts/jdk.yml is used." >&2
    conda_env scripts/jdk.yml build/jdk || {
      echo "Or install JDK 25 yourself (openjdk-25-jdk-headless on Debian 13), and set JAVA_HOME to it." >&2
      return 1
    }
    export JAVA_HOME=$PWD/build/jdk/lib/jvm
  fi
  PATH=${JAVA_HOME:+$JAVA_HOME/bin:}$PATH
  if ! is_at_least 3.10 "$(mvn --batch-mode --version 2>/dev/null)"; then
    echo "This needs Maven 3.10 or later. Unpack it from https://maven.apache.org/download.cgi, and put its bin folder first on the PATH." >&2
    return 1
  fi
}

maven() { mvn --batch-mode --no-transfer-progress --file java/pom.xml "$@"; }

# build_here TARGET PRESET [CMAKE OPTION...]: without CUDA, unless this machine has a GPU and an nvcc that can build it.
build_here() { build_target "$1" "$2" "$(has_gpu && echo -UTADPOLE_CUDA || echo -DTADPOLE_CUDA=OFF)" "${@:3}"; }

# conda_env FILE FOLDER: creates the environment that FILE describes, unless it is there and up to date.
conda_env() {
  cmp -s "$1" "$2/environment.yml" && return 0
  local conda
  conda=$(command -v micromamba mamba conda | head -n 1) || true
  if [[ -z $conda ]]; then
    echo "This needs micromamba, mamba or conda, to create the environment in $1." >&2
    return 1
  fi
  "$conda" env create --yes --quiet --file "$1" --prefix "$PWD/$2"
  cp "$1" "$2/environment.yml"
}

# python_env FILE FOLDER: what Debian lacks comes from conda-forge, or on a machine without conda from PyPI, in the same
# versions.
python_env() {
  if has_conda; then
    conda_env "$1" "$2"
  else
    install_packages python3-venv
    python3 -m venv "$2"
    sed -n 's/^  - \(.*\)=/\1==/p' "$1" | xargs "$2/bin/pip" install --quiet
  fi
}

# A path that the caller gave, as seen from the project's root.
from_caller() { (cd "$caller_dir" && realpath --canonicalize-missing "$1"); }
