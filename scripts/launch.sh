#!/bin/sh
# What the Mac and Linux launchers run. Any Python can start scripts/run.py; with none, uv fetches one.
cd "$(dirname "$0")/.." || exit

has_python() {
    # Without the developer tools, a Mac's python3 only offers to install them.
    if [ "$(uname)" = Darwin ] && [ "$(command -v python3)" = /usr/bin/python3 ]; then
        xcode-select -p >/dev/null 2>&1 || return
    fi
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 7))' 2>/dev/null
}

start() {
    if has_python; then
        python3 scripts/run.py "$@"
        return
    fi
    export UV_UNMANAGED_INSTALL="$PWD/.tools" UV_PYTHON_INSTALL_DIR="$PWD/.tools/python" PATH="$PWD/.tools:$PATH"
    if ! command -v uv >/dev/null; then
        echo "This computer has no Python, so I am fetching one."
        { curl -LsSf https://astral.sh/uv/install.sh || wget -qO- https://astral.sh/uv/install.sh; } | sh
    fi
    if ! command -v uv >/dev/null; then
        echo "The download failed. Check the internet connection, then try again."
        return 1
    fi
    uv run --no-project --python 3.12 scripts/run.py "$@"
}

start "$@" && exit
status=$?
if [ -t 0 ] && [ $status != 130 ]; then
    printf 'Press Enter to close this window.'
    read -r _
fi
exit $status
