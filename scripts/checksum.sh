# shellcheck shell=bash
# sha256sum, under the name that this system has for it.
checksum() {
    if command -v shasum >/dev/null; then shasum -a 256 "$@"; else sha256sum "$@"; fi
}
