#!/usr/bin/env bash
# Runs once, as root, when Gradescope builds the image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
export DEBIAN_FRONTEND=noninteractive

# One of the system's own, because students' Python programs run on it as an unprivileged user.
find_python() {
    for python in /usr/bin/python3 /usr/bin/python3.{11,12,13,14}; do
        if "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

packages=()
command -v g++ >/dev/null || packages+=(g++)
if grep -Eq '^command *=.*clang' "$source/lab/lab.toml"; then command -v clang++ >/dev/null || packages+=(clang); fi
[[ $(/sbin/ldconfig -p) == *libseccomp.so.2* ]] || packages+=(libseccomp2)
if ! find_python >/dev/null; then
    if /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        packages+=(python3-venv)
    else
        packages+=(python3.11 python3.11-venv)  # Ubuntu 22.04's own 3.10 is too old
    fi
fi
if [ ${#packages[@]} -gt 0 ]; then
    apt-get update
    apt-get install -y "${packages[@]}"
fi

"$(find_python)" -m venv "$source/venv"
"$source/venv/bin/pip" install --no-cache-dir -r "$source/requirements.txt"

# A machine that cannot grade should fail now, before the first student does.
cd "$source"
GRADER_CACHE="$source/cache" venv/bin/python -m grader.classroom.export.gradescope --prove "$source"
