//! The driver is older than the build's CUDA needs. From CUDA 11, any driver of the same major
//! runs machine code; PTX still needs a driver as new as the toolkit that wrote it.

use gpumend_catalog::{Support, Version, tables};
use gpumend_snapshot::Install;
use gpumend_text::{Step, Text, text};

use crate::case::Case;
use crate::cures::{install_driver, replace_build_for};
use crate::{Code, Finding, Link, Severity};

pub(super) fn check(case: &Case) -> Vec<Finding> {
    // A newer driver would not help a build that has no kernels for the GPU.
    case.gpu_installs()
        .filter(|install| !case.must_be_replaced(install))
        .filter_map(|install| of_install(case, install))
        .collect()
}

fn of_install(case: &Case, install: &Install) -> Option<Finding> {
    let cuda = install.cuda?;
    let kernels = case.kernels(install).unwrap_or_default();
    let needs_ptx = case
        .usable_cards()
        .iter()
        .any(|&(_, cc)| kernels.support(cc, Some(cuda)) == Support::PtxOnly);
    // A release that the catalog lacks needs what the rest of its major does.
    let row = tables::cuda(cuda)
        .or_else(|| tables::last_cuda(cuda.major()).filter(|_| cuda.major() >= 11));
    let needed =
        row.map(|row| if needs_ptx { row.full_driver(case.os) } else { row.min_driver(case.os) });
    let by_cuda = case
        .driver_max_cuda()
        .is_some_and(|max| if needs_ptx { max < cuda } else { !tables::driver_runs(max, cuda) });
    let by_number =
        case.effective_driver().zip(needed).is_some_and(|(driver, needed)| driver < needed);
    if !by_cuda && !by_number {
        return None;
    }

    let shown =
        |version: Option<Version>| version.map_or(text!("chain-version-unknown"), Text::from);
    let (build, driver) = (install.label(), shown(case.driver_version()));
    let summary = match needed {
        Some(needed) => {
            text!("driver-too-old", build = build, cuda = cuda, needed = needed, driver = driver)
        }
        None => text!("driver-too-old-cuda", build = build, cuda = cuda, driver = driver),
    };
    let mut evidence: Vec<_> = case
        .driver_max_cuda()
        .map(|max| text!("evidence-driver-cuda", cuda = max))
        .into_iter()
        .collect();
    evidence.extend(needs_ptx.then(|| text!("evidence-driver-ptx")));

    let can_upgrade =
        case.last_branch().is_none_or(|last| needed.is_some_and(|needed| last.reaches(needed)));
    let mut fix = if can_upgrade { install_driver(case, needed) } else { Vec::new() };
    if let Some(steps) = replace_build_for(case, install, &case.target()) {
        fix.extend(can_upgrade.then(|| Step::say(text!("fix-or-keep-driver"))));
        fix.extend(steps);
    }
    Some(
        Finding::new(Code::DriverTooOld, Severity::Error, Link::Driver, summary)
            .evidence(evidence)
            .fix(fix),
    )
}
