//! NVML's inventory calls. A handle is a GPU's index plus one.

use crate::{
    Gpu, MEMORY_MIB, answer, answer_text, cuda_version, gpus, init_status, mig_instances, setting,
};

const INVALID_ARGUMENT: i32 = 2;
const NOT_SUPPORTED: i32 = 3;
const NOT_FOUND: i32 = 6;

fn device(handle: usize) -> Option<Gpu> {
    gpus().into_iter().nth(handle.checked_sub(1)?)
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlInit() -> i32 {
    init_status("NVMLINIT")
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlInit_v2() -> i32 {
    init_status("NVMLINIT")
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlInitWithFlags(_flags: u32) -> i32 {
    init_status("NVMLINIT")
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlShutdown() -> i32 {
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvmlSystemGetDriverVersion(out: *mut u8, size: u32) -> i32 {
    // SAFETY: the caller's buffer has the size that it names.
    unsafe {
        answer_text(out, size as usize, Some(setting("DRIVER", "580.95.05")), INVALID_ARGUMENT)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlSystemGetCudaDriverVersion(out: Option<&mut i32>) -> i32 {
    answer(out, Some(cuda_version()), INVALID_ARGUMENT)
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlDeviceGetCount_v2(out: Option<&mut u32>) -> i32 {
    answer(out, Some(gpus().len() as u32), INVALID_ARGUMENT)
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlDeviceGetHandleByIndex_v2(index: u32, out: Option<&mut usize>) -> i32 {
    answer(out, device(index as usize + 1).map(|gpu| gpu.index + 1), INVALID_ARGUMENT)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvmlDeviceGetName(handle: usize, out: *mut u8, size: u32) -> i32 {
    // SAFETY: the caller's buffer has the size that it names.
    unsafe { answer_text(out, size as usize, device(handle).map(|gpu| gpu.name), INVALID_ARGUMENT) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvmlDeviceGetUUID(handle: usize, out: *mut u8, size: u32) -> i32 {
    // SAFETY: the caller's buffer has the size that it names.
    unsafe {
        answer_text(out, size as usize, device(handle).map(|gpu| gpu.uuid()), INVALID_ARGUMENT)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlDeviceGetCudaComputeCapability(
    handle: usize,
    major: Option<&mut i32>,
    minor: Option<&mut i32>,
) -> i32 {
    let cc = device(handle).map(|gpu| gpu.cc);
    answer(major, cc.map(|cc| cc.0), INVALID_ARGUMENT)
        | answer(minor, cc.map(|cc| cc.1), INVALID_ARGUMENT)
}

/// Total, free and used bytes.
#[unsafe(no_mangle)]
pub extern "C" fn nvmlDeviceGetMemoryInfo(handle: usize, out: Option<&mut [u64; 3]>) -> i32 {
    let free = setting("FREE_MIB", "").parse().unwrap_or(MEMORY_MIB).min(MEMORY_MIB);
    answer(
        out,
        device(handle).map(|_| [MEMORY_MIB, free, MEMORY_MIB - free].map(|mib| mib << 20)),
        INVALID_ARGUMENT,
    )
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlDeviceGetMigMode(
    _handle: usize,
    current: Option<&mut u32>,
    _pending: usize,
) -> i32 {
    answer(current, mig_instances().map(|_| 1), NOT_SUPPORTED)
}

#[unsafe(no_mangle)]
pub extern "C" fn nvmlDeviceGetMigDeviceHandleByIndex(
    handle: usize,
    slot: u32,
    out: Option<&mut usize>,
) -> i32 {
    answer(out, mig_instances().filter(|&count| slot < count).map(|_| handle), NOT_FOUND)
}
