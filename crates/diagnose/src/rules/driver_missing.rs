//! There is NVIDIA hardware, and no driver that works.

use gpumend_catalog::Os;
use gpumend_snapshot::{BusDevice, Cause, Outcome};
use gpumend_text::{Command, Step, Text, text};

use super::{driver_mismatch, gpu_hidden};
use crate::case::{Case, status};
use crate::cures::{install_driver, reinstall_driver};
use crate::words::{cuda_words, nvml_words};
use crate::{Code, Finding, Link, Severity};

pub(super) fn check(case: &Case) -> Vec<Finding> {
    let driver = &case.snapshot.driver;
    let has_other_cause = case.is_stub()
        || case.cuda_returned(status::CUDA_OUT_OF_MEMORY)
        || driver_mismatch::is_cause(case)
        || gpu_hidden::cause(case).is_some()
        || matches!(driver.cuda.outcome, Outcome::Stopped(Cause::Timeout(_) | Cause::Failed(_)));
    if case.driver_works() || has_other_cause {
        return Vec::new();
    }
    let Some((severity, (summary, fix))) = (if case.has_hardware {
        Some((Severity::Error, cause(case)))
    } else {
        without_hardware(case)
    }) else {
        return Vec::new();
    };
    let on_bus = case
        .cards
        .iter()
        .filter(|card| card.uuid.is_empty())
        .map(|card| text!("evidence-on-bus", gpu = &card.name));
    let evidence = on_bus.take(1).chain([cuda_words(&driver.cuda), nvml_words(&driver.nvml)]);
    vec![
        Finding::new(Code::DriverMissing, severity, Link::Driver, summary)
            .evidence(evidence)
            .fix(fix),
    ]
}

fn cause(case: &Case) -> (Text, Vec<Step>) {
    let (system, driver) = (&case.snapshot.system, &case.snapshot.driver);
    let nvidia = || {
        driver.bus.found().into_iter().flatten().filter(|device| device.vendor == BusDevice::NVIDIA)
    };
    let bound_to = |name| nvidia().any(|device| device.bound_to.as_deref() == Some(name));
    let has_libraries = driver.cuda.outcome != Outcome::Absent;
    let module_is_down =
        case.os == Os::Linux && driver.kernel_module.is_none() && driver.nvml.devices.is_empty();
    let has_module = driver.kernels_with_module.contains(&system.kernel);

    if module_is_down && bound_to("vfio-pci") {
        (text!("driver-vfio"), vec![Step::say(text!("fix-vfio"))])
    } else if module_is_down && driver.secure_boot == Some(true) && has_module {
        let enrol = Command::run(["sudo", "update-secureboot-policy", "--enroll-key"]);
        let is_ubuntu = system.distributions.iter().any(|name| name == "ubuntu");
        (
            text!("driver-secure-boot"),
            vec![Step { text: text!("fix-secure-boot"), command: is_ubuntu.then_some(enrol) }],
        )
    } else if module_is_down && !has_module && !driver.kernels_with_module.is_empty() {
        let headers =
            Command::run(["sudo", "apt", "install", &format!("linux-headers-{}", system.kernel)]);
        let is_debian = system.distributions.iter().any(|name| name == "debian");
        let steps = vec![
            Step { text: text!("fix-headers"), command: is_debian.then_some(headers) },
            Step::run(text!("fix-dkms"), Command::run(["sudo", "dkms", "autoinstall"])),
        ];
        (
            text!(
                "driver-new-kernel",
                kernel = &system.kernel,
                others = Text::list(&driver.kernels_with_module)
            ),
            steps,
        )
    } else if module_is_down && (bound_to("nouveau") || driver.nouveau) {
        (
            text!("driver-nouveau"),
            if has_module {
                vec![Step::say(text!("fix-nouveau"))]
            } else {
                install_driver(case, None)
            },
        )
    } else if !has_libraries && (driver.kernel_module.is_some() || !driver.nvml.devices.is_empty())
    {
        (text!("driver-no-libcuda"), install_driver(case, None))
    } else if !has_libraries {
        let mut steps = install_driver(case, None);
        steps.extend(
            (driver.secure_boot == Some(true)).then(|| Step::say(text!("fix-secure-boot-ahead"))),
        );
        (text!("driver-absent"), steps)
    } else if case.cuda_returned(status::CUDA_NOT_READY) {
        let start = Command::run(["sudo", "systemctl", "start", "nvidia-fabricmanager"]);
        (text!("driver-fabric"), vec![Step::run(text!("fix-fabric"), start)])
    } else if case.os == Os::Linux
        && !driver.nvml.devices.is_empty()
        && matches!(driver.cuda.outcome, Outcome::Returned(_))
    {
        // nvidia-smi works and CUDA does not: its own module is stuck, as after a suspend.
        let steps = vec![
            Step::run(
                text!("fix-uvm-unload"),
                Command::run(["sudo", "modprobe", "-r", "nvidia_uvm"]),
            ),
            Step::run(text!("fix-uvm-load"), Command::run(["sudo", "modprobe", "nvidia_uvm"])),
        ];
        (text!("driver-cuda-fails"), steps)
    } else if module_is_down && driver.secure_boot == Some(true) {
        (
            text!("driver-not-running"),
            [vec![Step::say(text!("fix-secure-boot"))], reinstall_driver(case)].concat(),
        )
    } else {
        (text!("driver-not-running"), reinstall_driver(case))
    }
}

/// WSL shows no bus, so a GPU without a Windows driver looks like none.
fn without_hardware(case: &Case) -> Option<(Severity, (Text, Vec<Step>))> {
    if case.snapshot.system.wsl1 {
        Some((Severity::Note, (text!("driver-wsl1"), vec![Step::say(text!("fix-wsl1"))])))
    } else if case.os == Os::Wsl2 && case.snapshot.system.container.is_none() {
        Some((Severity::Note, (text!("driver-wsl-maybe"), install_driver(case, None))))
    } else if case.nvml_returned(status::NVML_NOT_LOADED) && case.snapshot.system.slurm.is_none() {
        Some((
            Severity::Warning,
            (text!("driver-without-gpu"), vec![Step::say(text!("fix-switch-on"))]),
        ))
    } else {
        None
    }
}
