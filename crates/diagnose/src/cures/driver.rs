//! Installing a driver needs admin rights, so these are steps to follow, for a branch that still
//! supports the card.

use gpumend_catalog::{Os, Version, links};
use gpumend_text::{Command, Step, text};

use crate::case::Case;

/// The long-term branch that distributions package by number, and that runs CUDA 13.
const PACKAGED_BRANCH: Version = Version::from_major(580);

/// `needed` is the oldest driver that would do.
pub(crate) fn install_driver(case: &Case, needed: Option<Version>) -> Vec<Step> {
    let (system, last) = (&case.snapshot.system, case.last_branch());
    let which = match (last, needed) {
        (Some(last), _) => text!("driver-last-branch", branch = last),
        (None, Some(needed)) => text!("driver-at-least", needed = needed),
        (None, None) => text!("driver-current"),
    };
    let link = links::DRIVERS;
    match case.os {
        Os::Windows => {
            return vec![Step::say(text!("fix-driver-windows", driver = which, link = link))];
        }
        Os::Wsl2 => return vec![Step::say(text!("fix-driver-wsl", driver = which, link = link))],
        Os::Linux if system.slurm.is_some() => {
            return vec![Step::say(text!("fix-driver-admin", driver = which))];
        }
        Os::Linux if system.container.is_some() => {
            return vec![Step::say(text!("fix-driver-host", driver = which))];
        }
        Os::Linux => {}
    }
    let is = |name: &str| system.distributions.iter().any(|own| own == name);
    let branch = last.unwrap_or(PACKAGED_BRANCH);
    let command = if is("ubuntu") && needed.is_none_or(|needed| branch.reaches(needed)) {
        // Blackwell runs only on the open modules, which Turing and later all take.
        Some(format!(
            "sudo apt install nvidia-driver-{branch}{}",
            if last.is_none() { "-open" } else { "" }
        ))
    } else if is("arch") && last.is_none() {
        Some("sudo pacman -Syu nvidia-open-dkms nvidia-utils".to_owned())
    } else {
        None
    };
    vec![match command {
        Some(command) => {
            Step::run(text!("fix-driver-package", driver = which), Command::run(command.split(' ')))
        }
        None => Step::say(text!("fix-driver-linux", driver = which, link = link)),
    }]
}

/// For a driver that is there, and that a restart does not bring back.
pub(crate) fn reinstall_driver(case: &Case) -> Vec<Step> {
    let restart = match case.os {
        Os::Wsl2 => Step::say(text!("fix-restart-wsl")),
        _ if case.snapshot.system.container.is_some() => Step::say(text!("fix-restart-container")),
        _ => Step::say(text!("fix-restart")),
    };
    [vec![restart], install_driver(case, None)].concat()
}
