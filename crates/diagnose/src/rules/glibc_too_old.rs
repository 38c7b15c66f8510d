//! The build was made on a later glibc than this system has. glibc itself must not be replaced.

use gpumend_snapshot::{Install, Library};
use gpumend_text::{Text, text};

use crate::case::Case;
use crate::cures::replace_build;
use crate::{Code, Finding, Link, Severity};

pub(super) fn check(case: &Case) -> Vec<Finding> {
    let finding = |install: &Install| {
        let library =
            install.libraries.iter().find(|library| is_cause(library) && library.is_required())?;
        let lack = library.lack.as_ref()?;
        let summary = text!(
            "glibc-too-old",
            build = install.label(),
            needed = &lack.what,
            glibc = Text::list(case.snapshot.system.glibc)
        );
        let evidence =
            text!("evidence-lack", user = &lack.user, what = &lack.what, name = &library.name);
        let finding = Finding::new(Code::GlibcTooOld, Severity::Error, Link::Framework, summary);
        Some(
            finding.about(install.framework).evidence([evidence]).fix(replace_build(case, install)),
        )
    };
    case.snapshot.frameworks.iter().filter_map(finding).collect()
}

pub(super) fn is_cause(library: &Library) -> bool {
    library.lack.as_ref().is_some_and(|lack| lack.what.starts_with("GLIBC_"))
}
