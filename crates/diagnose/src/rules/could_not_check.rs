//! Something did not answer, or could not be read. That is neither a pass nor a fault.

use gpumend_snapshot::{Cause, Outcome, Probe};
use gpumend_text::{Command, Step, Text, text};

use super::msvc_runtime_missing;
use crate::case::Case;
use crate::cures::reinstall_framework;
use crate::words::{cause_words, cuda_words, nvml_words};
use crate::{Code, Finding, Link, Severity};

pub(super) fn check(case: &Case) -> Vec<Finding> {
    let (snapshot, driver) = (case.snapshot, &case.snapshot.driver);
    let unknown = |link, summary| Finding {
        leaves_unknown: true,
        ..Finding::new(Code::CouldNotCheck, Severity::Warning, link, summary)
    };
    let ask_smi = || [Step::run(text!("fix-driver-silent"), Command::run(["nvidia-smi"]))];
    let mut findings = Vec::new();

    if matches!(driver.cuda.outcome, Outcome::Stopped(Cause::Timeout(_) | Cause::Failed(_))) {
        findings.push(
            unknown(Link::Driver, text!("unchecked-driver"))
                .evidence([cuda_words(&driver.cuda), nvml_words(&driver.nvml)])
                .fix(ask_smi()),
        );
    } else if matches!(driver.nvml.outcome, Outcome::Stopped(_)) {
        let finding = unknown(Link::Driver, text!("unchecked-nvml"))
            .evidence([nvml_words(&driver.nvml)])
            .fix(ask_smi());
        // Where the driver API lists a GPU, the link has been checked without NVML.
        findings.push(Finding { leaves_unknown: !case.driver_works(), ..finding });
    }

    let search = &snapshot.python_search;
    let has_cause = search.too_old.is_some() || msvc_runtime_missing::stops_python(case);
    if let (Probe::Unknown(cause), false) = (&snapshot.python, has_cause) {
        let set = ["PYTHONHOME", "PYTHONPATH"]
            .into_iter()
            .filter_map(|name| Some(Text::from(format!("{name}={}", snapshot.variable(name)?))));
        let start = search.started.as_ref().map(|python| Command::run([python, "-c", "pass"]));
        let summary = text!(
            "unchecked-python",
            python = search.started.as_deref().unwrap_or("Python"),
            cause = cause_words(cause)
        );
        findings.push(
            unknown(Link::Python, summary)
                .evidence(set)
                .fix([Step { text: text!("fix-start-python"), command: start }]),
        );
    }

    for install in
        snapshot.frameworks.iter().filter(|_| case.python().is_some_and(|python| python.bits == 64))
    {
        let Some(cause) = &install.unchecked else { continue };
        let summary =
            text!("unchecked-framework", build = install.label(), cause = cause_words(cause));
        findings.push(
            unknown(Link::Framework, summary)
                .about(install.framework)
                .fix([reinstall_framework(case, install)]),
        );
    }
    findings
}
