//! The program as users run it, on hand-made installs and a stand-in driver.

mod bad_input;
mod doctor;
#[cfg(target_os = "linux")]
mod linux;
mod plan;
mod snapshots;
#[cfg(windows)]
mod windows;
mod world;
