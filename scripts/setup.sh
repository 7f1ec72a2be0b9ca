# shellcheck shell=bash
# Installs what the scripts need with the system's package manager. Sourced from the repository's root.

# install_packages WHY APT DNF PACMAN ZYPPER: each of the last four is a list of package names.
install_packages() {
    local why=$1 command as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    if command -v apt-get >/dev/null; then
        command="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $2"
    elif command -v dnf >/dev/null; then
        command="dnf install -y $3"
    elif command -v pacman >/dev/null; then
        command="pacman -S --needed --noconfirm $4"
    elif command -v zypper >/dev/null; then
        command="zypper --non-interactive install $5"
    else
        echo "$why, and no known package manager is here. Install the equivalent of: $2" >&2
        return 1
    fi
    echo "$why. Installing with: $command" >&2
    "${as_root[@]}" sh -c "$command" >&2
}

install_pocl() {
    install_packages "$1" "ocl-icd-libopencl1 pocl-opencl-icd" "ocl-icd pocl" "ocl-icd pocl" "libOpenCL1 pocl"
}

# ensure_opencl [PROBE...]: PROBE is a built program that fails when there is no device.
ensure_opencl() {
    if [ $# = 0 ]; then
        cargo build --locked -p cl-tour --bin 01_devices || return
        set -- cargo run --quiet -p cl-tour --bin 01_devices
    fi
    if ! CL_DEVICE='' "$@" >/dev/null 2>&1; then
        install_pocl "There is no OpenCL device, so PoCL will run the kernels on the CPU" || return
        CL_DEVICE='' "$@" >/dev/null
    fi
}
