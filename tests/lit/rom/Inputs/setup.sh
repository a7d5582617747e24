# shellcheck shell=bash
# `rom TARGET ARGUMENTS...` is `vole rom`, with ranges that suit the target unless the arguments give others.
rom() {
  local ranges
  case $1 in
    cortex-m0-qemu) ranges=(-code=0x00F00000:32kb -data=0x2DFF0000:1kb) ;;
    cortex-m-qemu | pca10056) ranges=(-code=0x30000:64kb -data=0x2000FC00:1kb) ;;
    # Further from the program than a branch reaches.
    cortex-m4-qemu) ranges=(-code=0x20000000:32kb -data=0x21FFFC00:1kb) ;;
    pico) ranges=(-code=0x101F0000:64kb -data=0x20041C00:1kb) ;;
    bl602) ranges=(-code=0x23030000:64kb -data=0x42028000:1kb) ;;
    aarch64) ranges=(-code=0x10000000:64kb -data=0x20000000:1kb) ;;
    *) ranges=(-code=0x83000000:64kb -data=0xA3FFFC00:1kb) ;;
  esac
  vole rom -target="$1" "${ranges[@]}" "${@:2}"
}

# Succeeds if the command ends with status 1, and passes on its messages.
refused() {
  local status=0
  "$@" 2>&1 || status=$?
  ((status == 1))
}
