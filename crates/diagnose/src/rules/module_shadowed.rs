//! A file of the user's has a package's name, so `import` runs it in the package's place.

use gpumend_text::{Step, text};

use crate::case::Case;
use crate::{Code, Finding, Link, Severity};

pub(super) fn check(case: &Case) -> Vec<Finding> {
    let shadows = case.python().into_iter().flat_map(|python| &python.shadows);
    let finding = |shadow: &gpumend_snapshot::Shadow| {
        let summary = text!("module-shadowed", module = &shadow.module, path = &shadow.path);
        Finding::new(Code::ModuleShadowed, Severity::Error, Link::Python, summary)
            .fix([Step::say(text!("fix-rename", module = &shadow.module))])
    };
    shadows.map(finding).collect()
}
