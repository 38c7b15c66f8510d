//! The framework is installed, or is about to be, in another Python than the one in use.

use gpumend_text::{Command, Step, Text, text};

use crate::case::Case;
use crate::words::python_kind_words;
use crate::{Code, Finding, Link, Severity};

pub(super) fn check(case: &Case) -> Vec<Finding> {
    let search = &case.snapshot.python_search;
    let has_none = case.snapshot.frameworks.is_empty();
    let finding =
        |severity, summary| Finding::new(Code::WrongPython, severity, Link::Python, summary);
    let mut findings = Vec::new();

    let holders: Vec<_> =
        search.others.iter().filter(|other| has_none && !other.frameworks.is_empty()).collect();
    if let Some(first) = holders.first() {
        let evidence = holders.iter().map(|other| {
            text!(
                "evidence-other-python",
                frameworks = Text::list(&other.frameworks),
                path = &other.executable,
                kind = python_kind_words(other.kind)
            )
        });
        let activate = match first.kind {
            gpumend_snapshot::PythonKind::Conda => Some(Command::run([
                case.snapshot
                    .system
                    .conda
                    .as_deref()
                    .filter(|name| *name == "micromamba")
                    .unwrap_or("conda"),
                "activate",
                &first.prefix,
            ])),
            gpumend_snapshot::PythonKind::Venv | gpumend_snapshot::PythonKind::Uv => {
                Some(Command::Activate(first.prefix.clone()))
            }
            _ => None,
        };
        let examine = Step::run(
            text!("fix-examine-other"),
            Command::run(["gpumend", "--python", &first.executable]),
        );
        let steps = activate
            .map(|command| Step::run(text!("guide-activate"), command))
            .into_iter()
            .chain([examine]);
        let summary = text!(
            "wrong-python",
            frameworks = Text::list(&first.frameworks),
            path = &first.executable
        );
        findings.push(finding(Severity::Warning, summary).evidence(evidence).fix(steps));
    }

    if let Some(pip) = search.foreign_pip.as_ref().filter(|_| case.python().is_some()) {
        let severity = if has_none { Severity::Warning } else { Severity::Note };
        let step = Step::run(text!("fix-own-pip"), case.installer().list());
        findings.push(
            finding(severity, text!("wrong-pip", pip = &pip.path, python = &pip.python))
                .fix([step]),
        );
    }
    findings
}
