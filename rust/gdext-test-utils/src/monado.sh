# Runs inside the sandbox: starts a display and Monado, then Godot with the arguments given.
export PATH=/usr/bin HOME=/tmp DISPLAY=:0 XDG_RUNTIME_DIR=/tmp
unset WAYLAND_DISPLAY XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME
export VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.json
export XR_RUNTIME_JSON=/usr/share/openxr/1/openxr_monado.json
export GODOT_SILENCE_ROOT_WARNING=1
# Only installing these packages, not unpacking them, links their libraries into the usual folder.
LD_LIBRARY_PATH=$(printf %s: /usr/lib/*/blas /usr/lib/*/lapack)
export LD_LIBRARY_PATH="${LD_LIBRARY_PATH%:}"

# Waits a minute for a server's socket, and shows the server's log if it never appears.
await() {
  for _ in $(seq 600); do
    [ -S "$1" ] && return
    sleep 0.1
  done
  cat "$2"
  exit 1
}

mkdir /tmp/.X11-unix
Xvfb "$DISPLAY" -screen 0 640x480x24 -nolisten tcp -noreset >/tmp/display.log 2>&1 &
await /tmp/.X11-unix/X0 /tmp/display.log
XRT_NO_STDIN=1 XRT_COMPOSITOR_NULL=1 P_OVERRIDE_ACTIVE_CONFIG=remote monado-service >/tmp/monado.log 2>&1 &
await /tmp/monado_comp_ipc /tmp/monado.log

godot --no-header --xr-mode on --rendering-method mobile --audio-driver Dummy --resolution 64x64 "$@"
