//! The Visual C++ runtime is absent, or older than the one that the build was compiled for.

use gpumend_catalog::links;
use gpumend_snapshot::{Cause, Install, Library, Place, Probe};
use gpumend_text::{Step, Text, text};

use crate::case::{Case, parent};
use crate::cures::conda_install;
use crate::words::winner_words;
use crate::{Code, Finding, Link, Severity};

const DLL_NOT_FOUND: &str = "0xC0000135";

pub(super) fn check(case: &Case) -> Vec<Finding> {
    let install_runtime = || Step::say(text!("fix-vc-runtime", link = links::VC_RUNTIME));
    if stops_python(case) {
        return vec![
            Finding::new(
                Code::MsvcRuntimeMissing,
                Severity::Error,
                Link::Python,
                text!("msvc-python"),
            )
            .fix([install_runtime()]),
        ];
    }
    let check_install = |install: &Install| {
        let runtime = || {
            install
                .libraries
                .iter()
                .filter(|library| library.is_vc_runtime() && library.is_required())
        };
        let finding = |summary| {
            Finding::new(Code::MsvcRuntimeMissing, Severity::Error, Link::Framework, summary)
                .about(install.framework)
        };
        let missing: Vec<&Library> = runtime().filter(|library| library.found.is_none()).collect();
        if !missing.is_empty() {
            let summary = text!(
                "msvc-missing",
                build = install.label(),
                names = Text::list(missing.iter().map(|library| &library.name))
            );
            let evidence = missing.iter().map(|library| {
                text!(
                    "evidence-needed-by",
                    name = &library.name,
                    user = Text::list(&library.needed_by)
                )
            });
            return Some(finding(summary).evidence(evidence).fix([install_runtime()]));
        }
        let (copy, lack) =
            runtime().find_map(|library| library.found.as_ref().zip(library.lack.as_ref()))?;
        // A private copy wins over the one that Microsoft's installer updates.
        let cure = match case.python().filter(|python| {
            copy.in_environment && python.kind == gpumend_snapshot::PythonKind::Conda
        }) {
            Some(python) => Step::run(
                text!("fix-vc-conda"),
                conda_install(case, &python.prefix, &[format!("vc14_runtime>={}", lack.what)]),
            ),
            None if matches!(copy.place, Place::SystemDir | Place::KnownDll) => install_runtime(),
            None => Step::say(text!(
                "fix-vc-private",
                dir = parent(&copy.path),
                link = links::VC_RUNTIME
            )),
        };
        Some(
            finding(text!("msvc-too-old", build = install.label(), needed = &lack.what))
                .evidence([winner_words(copy)])
                .fix([cure]),
        )
    };
    case.snapshot.frameworks.iter().filter_map(check_install).collect()
}

pub(super) fn stops_python(case: &Case) -> bool {
    matches!(&case.snapshot.python, Probe::Unknown(Cause::Crash(code)) if code == DLL_NOT_FOUND)
        && case.snapshot.system.windows.as_ref().is_some_and(|windows| !windows.vc_runtime)
}
