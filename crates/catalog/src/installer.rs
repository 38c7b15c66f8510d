//! The commands that add packages to one environment, and take them out.

use gpumend_text::Command;

#[derive(Clone, Debug, PartialEq)]
pub enum Installer {
    Pip { python: String },
    Uv { python: String },
}

impl Installer {
    pub fn install<S: Into<String>>(&self, arguments: impl IntoIterator<Item = S>) -> Command {
        self.command("install", &[], arguments)
    }

    /// Puts exactly these releases back, and touches no other package.
    pub fn reinstall<S: Into<String>>(&self, requirements: impl IntoIterator<Item = S>) -> Command {
        let again =
            if matches!(self, Self::Uv { .. }) { "--reinstall" } else { "--force-reinstall" };
        self.command("install", &[again, "--no-deps"], requirements)
    }

    pub fn uninstall<S: Into<String>>(&self, names: impl IntoIterator<Item = S>) -> Command {
        let unasked: &[&str] = if matches!(self, Self::Uv { .. }) { &[] } else { &["-y"] };
        self.command("uninstall", unasked, names)
    }

    pub fn list(&self) -> Command {
        self.command::<String>("list", &[], [])
    }

    fn command<S: Into<String>>(
        &self,
        verb: &str,
        options: &[&str],
        rest: impl IntoIterator<Item = S>,
    ) -> Command {
        let start = match self {
            Self::Pip { python } => vec![python, "-m", "pip", verb],
            Self::Uv { python } => vec!["uv", "pip", verb, "--python", python],
        };
        let start = start.into_iter().chain(options.iter().copied()).map(str::to_owned);
        Command::run(start.chain(rest.into_iter().map(Into::into)))
    }
}
