//! The commands and their options. They are built at run time, since their help has a language.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use gpumend_text::{Language, Shell, Text, text};

use crate::Failure;
use crate::terminal::Terminal;

const SHELLS: [(&str, Shell); 6] = [
    ("bash", Shell::Posix),
    ("zsh", Shell::Posix),
    ("fish", Shell::Fish),
    ("csh", Shell::Csh),
    ("powershell", Shell::PowerShell),
    ("cmd", Shell::Cmd),
];

pub enum Parsed {
    Help(String),
    Command(String, ArgMatches),
}

/// Needed before the arguments are parsed, for the help and the usage errors.
pub fn language(arguments: &[OsString]) -> Language {
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy()).collect();
    let flagged =
        words.iter().enumerate().find_map(|(index, word)| match word.strip_prefix("--lang")? {
            "" => words.get(index + 1).map(ToString::to_string),
            joined => joined.strip_prefix('=').map(str::to_owned),
        });
    let from_variables = || {
        ["LC_ALL", "LC_MESSAGES", "LANG"]
            .iter()
            .find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()))
    };
    let locale = flagged.or_else(from_variables);
    #[cfg(windows)]
    let locale = locale.or_else(sys_locale::get_locale);
    Language::from_locale(&locale.unwrap_or_default())
}

pub fn parse(mut arguments: Vec<OsString>, terminal: &Terminal) -> Result<Parsed, Failure> {
    if needs_default_command(&arguments) {
        arguments.insert(arguments.len().min(1), "doctor".into());
    }
    match definition(terminal).try_get_matches_from(arguments) {
        Ok(mut matches) => matches
            .remove_subcommand()
            .map(|(name, matches)| Parsed::Command(name, matches))
            .ok_or(text!("error-internal")),
        Err(shown)
            if matches!(shown.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) =>
        {
            Ok(Parsed::Help(shown.to_string()))
        }
        Err(error) => Err(text!("error-usage", problem = usage_problem(&error))),
    }
}

pub fn shell(matches: &ArgMatches) -> Option<Shell> {
    let name = matches.get_one::<String>("shell")?;
    SHELLS.iter().find(|(own, _)| own == name).map(|&(_, shell)| shell)
}

/// `gpumend --json` means `gpumend doctor --json`.
fn needs_default_command(arguments: &[OsString]) -> bool {
    let mut words = arguments.iter().skip(1).map(|word| word.to_string_lossy());
    while let Some(word) = words.next() {
        match word.as_ref() {
            "--lang" | "--color" => drop(words.next()),
            "-h" | "--help" | "-V" | "--version" => return false,
            _ if word.starts_with("--lang=") || word.starts_with("--color=") => {}
            _ => return word.starts_with('-'),
        }
    }
    true
}

fn definition(terminal: &Terminal) -> Command {
    let say = |text: Text| terminal.say(&text);
    let option = |name: &'static str, value: &'static str, help| {
        Arg::new(name).long(name).value_name(value).help(say(help))
    };
    let flag = |name: &'static str, help| {
        Arg::new(name).long(name).action(ArgAction::SetTrue).help(say(help))
    };
    let path = |name, value, help| option(name, value, help).value_parser(value_parser!(PathBuf));
    let choice = |name, values: &[&'static str], help| {
        let listed: &'static str = values.join("|").leak();
        option(name, listed, help).value_parser(values.to_vec()).hide_possible_values(true)
    };
    let template = format!("{{about}}\n\n{} {{usage}}\n\n{{all-args}}", say(text!("help-usage")));
    let command = |name: &'static str, about| {
        Command::new(name)
            .about(say(about))
            .help_template(template.clone())
            .disable_help_flag(true)
            .next_help_heading(say(text!("help-options")))
    };
    let python = || path("python", "EXE|DIR", text!("help-python"));
    let from = || path("from", "SNAPSHOT", text!("help-from"));
    let json = || flag("json", text!("help-json"));
    let shell = || choice("shell", &SHELLS.map(|(name, _)| name), text!("help-shell"));

    let doctor = command("doctor", text!("help-doctor")).args([
        python().conflicts_with("from"),
        from(),
        flag("require-gpu", text!("help-require-gpu")),
        json().conflicts_with("markdown"),
        flag("markdown", text!("help-markdown")),
        flag("verbose", text!("help-verbose")).short('v'),
        shell(),
    ]);
    let snapshot = command("snapshot", text!("help-snapshot"))
        .args([python(), path("output", "FILE", text!("help-output")).short('o')]);
    let plan = command("plan", text!("help-plan")).args([
        Arg::new("spec").value_name("SPEC").num_args(0..).help(say(text!("help-spec"))),
        option("gpu", "NAME|CC", text!("help-gpu")).action(ArgAction::Append),
        option("driver", "VERSION", text!("help-driver")),
        choice("os", &["linux", "windows", "wsl2"], text!("help-os")).ignore_case(true),
        option("python-version", "X.Y", text!("help-python-version")),
        option("cuda", "VERSION", text!("help-cuda")),
        flag("cpu", text!("help-cpu")).conflicts_with_all(["gpu", "cuda"]),
        from(),
        json().conflicts_with("emit"),
        choice("emit", &["requirements", "conda", "uv", "dockerfile"], text!("help-emit")),
        shell(),
    ]);
    let tables = [
        "tensorflow",
        "torch",
        "jax",
        "onnxruntime",
        "keras",
        "cuda",
        "cudnn",
        "gpu",
        "tf",
        "pytorch",
    ];
    let matrix = command("matrix", text!("help-matrix")).args([
        Arg::new("table")
            .value_name("TABLE")
            .value_parser(tables)
            .hide_possible_values(true)
            .help(say(text!("help-table"))),
        Arg::new("filter").value_name("FILTER").num_args(0..).help(say(text!("help-filter"))),
        json(),
    ]);

    command("gpumend", text!("help-about"))
        .bin_name("gpumend")
        .version(env!("CARGO_PKG_VERSION"))
        .disable_version_flag(true)
        .disable_help_subcommand(true)
        .subcommand_help_heading(say(text!("help-commands")))
        .subcommands([doctor, snapshot, plan, matrix])
        .args([
            choice("lang", &["en", "zh"], text!("help-lang")).global(true),
            choice("color", &["auto", "always", "never"], text!("help-color")).global(true),
            flag("help", text!("help-help")).short('h').action(ArgAction::Help).global(true),
            flag("version", text!("help-version")).short('V').action(ArgAction::Version),
        ])
}

/// clap's own messages are in English only.
fn usage_problem(error: &clap::Error) -> Text {
    let context = |kind| match error.get(kind) {
        Some(ContextValue::Strings(values)) => values.clone(),
        Some(ContextValue::String(value)) if !value.is_empty() => vec![value.clone()],
        _ => Vec::new(),
    };
    let argument = || Text::list(context(ContextKind::InvalidArg));
    let guess = |problem, kind| match context(kind).pop() {
        Some(guess) => text!("usage-guess", problem = problem, guess = guess),
        None => problem,
    };
    match error.kind() {
        ErrorKind::UnknownArgument => {
            guess(text!("usage-unknown", argument = argument()), ContextKind::SuggestedArg)
        }
        ErrorKind::InvalidSubcommand => guess(
            text!("usage-unknown", argument = Text::list(context(ContextKind::InvalidSubcommand))),
            ContextKind::SuggestedSubcommand,
        ),
        ErrorKind::InvalidValue if context(ContextKind::InvalidValue).is_empty() => {
            text!("usage-no-value", argument = argument())
        }
        ErrorKind::InvalidValue => {
            let (value, values) = (
                Text::list(context(ContextKind::InvalidValue)),
                Text::list(context(ContextKind::ValidValue)),
            );
            text!("usage-bad-value", argument = argument(), value = value, values = values)
        }
        ErrorKind::ArgumentConflict
            if context(ContextKind::PriorArg) == context(ContextKind::InvalidArg) =>
        {
            text!("usage-twice", argument = argument())
        }
        ErrorKind::ArgumentConflict => text!(
            "usage-conflict",
            argument = argument(),
            other = Text::list(context(ContextKind::PriorArg))
        ),
        _ => error
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ")
            .into(),
    }
}
