//! What `/sys`, `/proc` and `/dev` say of the GPUs, for when the driver does not answer.

use std::ffi::CString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use gpumend_catalog::Version;
use gpumend_snapshot::{BusDevice, Driver, Probe};
use gpumend_text::path_text;

use crate::Host;
use crate::files::{entries, file_name, glob, read_start, read_text};

const DISPLAY_CLASS: u32 = 0x03;
const SECURE_BOOT: &str =
    "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";
/// Where DKMS, Ubuntu, Fedora, Arch and NVIDIA's installer put the module, under one kernel.
const MODULE_FILES: [&str; 7] = [
    "updates/dkms/nvidia*",
    "updates/nvidia*",
    "kernel/nvidia*/nvidia.ko*",
    "extra/nvidia*",
    "weak-updates/nvidia*",
    "extramodules/nvidia*",
    "kernel/drivers/video/nvidia*",
];

pub(super) fn from_system(host: &Host) -> Driver {
    let bus = bus(host);
    let kernel_module = kernel_module(host);
    let has_nvidia = bus
        .found()
        .is_some_and(|devices| devices.iter().any(|device| device.vendor == BusDevice::NVIDIA));
    let kernels = if has_nvidia && kernel_module.is_none() {
        entries(&host.system_path("lib/modules"), |_| true)
    } else {
        Vec::new()
    };
    let has_module = |kernel: &&std::path::PathBuf| {
        MODULE_FILES.iter().any(|pattern| !glob(kernel, pattern).is_empty())
    };
    let is_gpu_file = |name: &str| {
        name.strip_prefix("nvidia")
            .is_some_and(|rest| matches!(rest, "ctl" | "-uvm") || rest.parse::<u8>().is_ok())
    };
    let gpu_files = entries(&host.system_path("dev"), is_gpu_file);
    Driver {
        bus,
        kernel_module,
        kernels_with_module: kernels
            .iter()
            .filter(has_module)
            .map(|kernel| file_name(kernel))
            .collect(),
        nouveau: host.system_path("sys/module/nouveau").is_dir(),
        // Four bytes of attributes come before the value.
        secure_boot: read_start(&host.system_path(SECURE_BOOT), 5)
            .and_then(|bytes| Some(*bytes.get(4)? == 1)),
        denied_devices: gpu_files.iter().filter(|file| !is_usable(file)).map(path_text).collect(),
        ..Driver::default()
    }
}

fn bus(host: &Host) -> Probe<Vec<BusDevice>> {
    let all = entries(&host.system_path("sys/bus/pci/devices"), |_| true);
    let display = |dir: &std::path::PathBuf| {
        let number = |file| {
            u32::from_str_radix(read_text(&dir.join(file))?.trim().strip_prefix("0x")?, 16).ok()
        };
        number("class").filter(|class| class >> 16 == DISPLAY_CLASS)?;
        let bound_to = fs::read_link(dir.join("driver")).ok().map(|driver| file_name(&driver));
        Some(BusDevice {
            vendor: number("vendor")? as u16,
            device: number("device")? as u16,
            bound_to,
        })
    };
    if all.is_empty() {
        Probe::Absent
    } else {
        Probe::Found(all.iter().filter_map(display).collect())
    }
}

/// `NVRM version: NVIDIA UNIX x86_64 Kernel Module  535.54.03  Tue Jun  6 22:20:39 UTC 2023`
fn kernel_module(host: &Host) -> Option<Version> {
    ["sys/module/nvidia/version", "proc/driver/nvidia/version"].iter().find_map(|file| {
        let text = read_text(&host.system_path(file))?;
        text.split_whitespace().filter(|word| word.contains('.')).find_map(|word| word.parse().ok())
    })
}

/// Asked without opening the file, which would wake the GPU.
fn is_usable(file: &Path) -> bool {
    // SAFETY: the path is a valid C string for the length of the call.
    let allowed =
        |path: CString| unsafe { libc::access(path.as_ptr(), libc::R_OK | libc::W_OK) == 0 };
    CString::new(file.as_os_str().as_bytes()).is_ok_and(allowed)
}
