#!/bin/sh
# What the Mac and Linux launchers run. Any Python can start scripts/run.py; uv stands in for what is missing.
cd "$(dirname "$0")/.." || exit
# For remedies that name a command. This one works from any folder.
export GRANNY_CV_COMMAND="\"$PWD/.venv/bin/granny-cv\""

has_python() {
    # Without the developer tools, a Mac's python3 only offers to install them.
    if [ "$(uname)" = Darwin ] && [ "$(command -v python3)" = /usr/bin/python3 ]; then
        xcode-select -p >/dev/null 2>&1 || return
    fi
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 7))' 2>/dev/null
}

# Debian's Python may have neither.
has_venv_or_pip() {
    python3 -c 'import venv, ensurepip' 2>/dev/null || python3 -c 'import pip' 2>/dev/null
}

fetch_uv() {
    command -v uv >/dev/null && return
    echo "$1" >&2
    { curl -LsSf https://astral.sh/uv/install.sh || wget -qO- https://astral.sh/uv/install.sh; } 2>/dev/null | sh >&2
    command -v uv >/dev/null
}

start() {
    export UV_UNMANAGED_INSTALL="$PWD/.tools" UV_PYTHON_INSTALL_DIR="$PWD/.tools/python" PATH="$PWD/.tools:$PATH"
    if has_python; then
        # If this fails, run.py looks for another Python, and then names the remedy.
        has_venv_or_pip || fetch_uv "This computer's Python has no installer, so I am fetching one."
        python3 scripts/run.py "$@"
        return
    fi
    if ! fetch_uv "This computer has no Python, so I am fetching one."; then
        echo "The download failed. Check the internet connection, then try again."
        return 1
    fi
    # Without --isolated, uv would run from .venv, which run.py may delete and make anew.
    uv run --no-project --isolated --python 3.12 scripts/run.py "$@"
}

start "$@" && exit
status=$?
if [ -t 0 ] && [ $status != 130 ]; then
    printf 'Press Enter to close this window.'
    read -r _
fi
exit $status
