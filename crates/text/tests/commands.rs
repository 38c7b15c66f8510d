//! A user's text stays text in every shell.

use gpumend_text::{Command, Language, Shell, Text, Translator};

const AWKWARD: &str = r"C:\Users\张 三's %PATH% $x & co";

fn words(words: &[&str]) -> Command {
    Command::run(words.iter().copied())
}

#[test]
fn powershell_quotes_and_calls() {
    let render = |command| Shell::PowerShell.render(&command);
    assert_eq!(
        render(words(&[AWKWARD, "numpy<2", "-m"])),
        r"& 'C:\Users\张 三''s %PATH% $x & co' 'numpy<2' -m"
    );
    assert_eq!(render(words(&["echo", "it’s"])), "echo 'it’’s'");
    assert_eq!(render(words(&[r"~\a $b\python.exe"])), r#"& "$HOME\a `$b\python.exe""#);
    let prepend = Command::Prepend { name: "PATH", dirs: vec![r"C:\a b".into(), r"D:\c".into()] };
    assert_eq!(render(prepend), r"$env:PATH = 'C:\a b;D:\c;' + $env:PATH");
}

#[test]
fn cmd_quotes_and_keeps_percent_signs_from_expanding() {
    let render = |command| Shell::Cmd.render(&command);
    assert_eq!(
        render(words(&[AWKWARD, "numpy<2"])),
        r#""C:\Users\张 三's "^%"PATH"^%" $x & co" "numpy<2""#
    );
    assert_eq!(render(words(&["dir", r"C:\a b\"])), r#"dir "C:\a b\\""#);
    let prepend = |dir: &str| Command::Prepend { name: "PATH", dirs: vec![dir.into()] };
    assert_eq!(render(prepend(r"~\R&D")), r#"set "PATH=%USERPROFILE%\R&D;%PATH%""#);
    assert_eq!(render(prepend(r"C:\5% & x")), r"set PATH=C:\5^% ^& x;%PATH%");
}

#[test]
fn fish_and_csh_have_their_own_syntax() {
    let set = Command::SetVariable { name: "A", value: r"it's\!".into() };
    assert_eq!(Shell::Fish.render(&set), r"set -gx A 'it'\''s\\!'");
    assert_eq!(Shell::Csh.render(&set), r"setenv A 'it'\''s\\!'");
}

#[test]
fn control_codes_never_reach_the_terminal() {
    let shown = Translator::new(Language::English).render(&Text::from("a\x1b[2J\u{202e}b"));
    assert_eq!(shown, r"a\x1b[2J\xe2\x80\xaeb");
}

#[cfg(unix)]
#[test]
fn bash_gets_back_exactly_the_bytes() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let run = |script: String| {
        let mut bash = std::process::Command::new("bash");
        bash.arg("-c")
            .arg(script)
            .env("HOME", "/h me")
            .env_remove("LD_LIBRARY_PATH")
            .output()
            .unwrap()
            .stdout
    };
    let awkward: [&[u8]; 6] =
        [b"a b'c\"d", b"$(touch x)`y`;*", "环境/路径".as_bytes(), b"caf\xe9\n\x1b", b"", b"=x"];
    for bytes in awkward {
        let text = gpumend_text::path_text(OsStr::from_bytes(bytes));
        assert_eq!(run(Shell::Posix.render(&words(&["printf", "%s", &text]))), bytes);
    }
    assert_eq!(run(Shell::Posix.render(&words(&["printf", "%s", "~/a b"]))), b"/h me/a b");
    let prepend = |dir: &str| {
        Shell::Posix.render(&Command::Prepend { name: "LD_LIBRARY_PATH", dirs: vec![dir.into()] })
    };
    assert_eq!(
        run(format!("{}; {}; printenv LD_LIBRARY_PATH", prepend("/a b"), prepend("/$c"))),
        b"/$c:/a b\n"
    );
}
