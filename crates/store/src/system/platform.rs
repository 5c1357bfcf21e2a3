//! What differs between operating systems.

use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::UNIX_EPOCH;

/// The system's folder for the managed policy, which only an administrator can write.
pub(crate) fn policy_folder() -> PathBuf {
    PathBuf::from(if cfg!(target_os = "macos") {
        "/Library/Application Support/andon"
    } else if cfg!(windows) {
        r"C:\Program Files\andon"
    } else {
        "/etc/andon"
    })
}

/// The folder of ssh's config for all users.
pub(crate) fn ssh_folder() -> PathBuf {
    PathBuf::from(if cfg!(windows) { r"C:\ProgramData\ssh" } else { "/etc/ssh" })
}

/// Windows lets nobody else read a file that is locked, and locks no folder. There a file under
/// `folder` with this name is locked instead.
pub(crate) fn lock_stand_in(folder: &Path, name: impl FnOnce() -> String) -> Option<File> {
    let locks = cfg!(windows).then(|| folder.join("locks"))?;
    fs::create_dir_all(&locks).ok()?;
    File::options().create(true).truncate(false).write(true).open(locks.join(name())).ok()
}

/// The metadata that shows whether a file has been replaced or changed.
pub(crate) struct Identity {
    pub inode: u64,
    /// How many hard links it has.
    pub names: u64,
    /// When it or its attributes last changed, in nanoseconds from 1970.
    pub changed: i64,
}

/// When its contents were last written, in nanoseconds from 1970.
pub(crate) fn modified(file: &Metadata) -> i64 {
    let age = file.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
    age.map_or(0, |age| age.as_nanos() as i64)
}

/// Set beforehand, since a signal handler may not allocate.
static EXIT_MESSAGE: OnceLock<String> = OnceLock::new();

/// Unless the process has ended by then, prints `message` after `seconds` and exits 0.
pub fn exit_after(seconds: u32, message: String) {
    _ = EXIT_MESSAGE.set(message);
    system::start_alarm(seconds);
}

pub use system::*;

#[cfg(unix)]
mod system {
    use std::fs::{self, DirBuilder, Metadata, OpenOptions, Permissions};
    use std::os::unix::fs::DirBuilderExt;
    use std::os::unix::prelude::*;

    use super::Identity;

    pub(crate) fn identity(file: &Metadata) -> Identity {
        let changed = file.ctime().wrapping_mul(1_000_000_000).wrapping_add(file.ctime_nsec());
        Identity { inode: file.ino(), names: file.nlink(), changed }
    }

    pub(crate) fn set_mode(file: &mut tempfile::Builder, mode: u32) {
        file.permissions(Permissions::from_mode(mode));
    }

    pub(crate) fn mode(file: &Metadata) -> Option<u32> {
        Some(file.mode())
    }

    pub(crate) fn is_executable(file: &Metadata) -> bool {
        file.mode() & 0o111 != 0
    }

    pub(crate) fn keep_file_private(options: &mut OpenOptions) {
        options.mode(0o600);
    }

    pub(crate) fn keep_folder_private(builder: &mut DirBuilder) {
        builder.mode(0o700);
    }

    pub fn input_is_socket() -> bool {
        fs::metadata("/dev/stdin").is_ok_and(|input| input.file_type().is_socket())
    }

    /// `None` if there is no telling. A process that has ended and not been reaped is not alive.
    #[allow(unsafe_code, reason = "the standard library cannot ask after another's process")]
    pub(crate) fn is_alive(process: u32) -> Option<bool> {
        let id = libc::pid_t::try_from(process).ok().filter(|id| *id > 0)?;
        // SAFETY: signal 0 sends nothing, and `id` names one process and no group.
        let exists = unsafe { libc::kill(id, 0) } == 0
            || std::io::Error::last_os_error().raw_os_error() == Some(libc::EPERM);
        let status = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
        let has_ended = status.rsplit(')').next().is_some_and(|rest| rest.starts_with(" Z"));
        Some(exists && !has_ended)
    }

    /// A signal costs two system calls, where a watching thread would add a tenth to every call.
    #[allow(unsafe_code, reason = "the standard library has no signals")]
    pub(super) fn start_alarm(seconds: u32) {
        extern "C" fn on_alarm(_: libc::c_int) {
            let message = super::EXIT_MESSAGE.get().map_or("", String::as_str);
            // SAFETY: both calls are async-signal-safe, and `message` lives as long as the process.
            unsafe {
                libc::write(libc::STDOUT_FILENO, message.as_ptr().cast(), message.len());
                libc::_exit(0);
            }
        }
        // SAFETY: the handler has the signature that `signal` expects, and is safe at any moment.
        unsafe {
            libc::signal(libc::SIGALRM, on_alarm as *const () as libc::sighandler_t);
            // Under a limit on file size, a write should fail and not kill the process.
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::alarm(seconds);
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::fs::{DirBuilder, Metadata, OpenOptions};

    use super::Identity;

    pub(crate) fn identity(file: &Metadata) -> Identity {
        Identity { inode: 0, names: 1, changed: super::modified(file) }
    }

    // A user's profile folder is private already, and there are no modes to set.
    pub(crate) fn set_mode(_: &mut tempfile::Builder, _: u32) {}
    pub(crate) fn keep_file_private(_: &mut OpenOptions) {}
    pub(crate) fn keep_folder_private(_: &mut DirBuilder) {}

    pub fn input_is_socket() -> bool {
        false
    }

    pub(crate) fn mode(_: &Metadata) -> Option<u32> {
        None
    }

    pub(crate) fn is_executable(_: &Metadata) -> bool {
        true
    }

    pub(crate) fn is_alive(_: u32) -> Option<bool> {
        None
    }

    pub(super) fn start_alarm(seconds: u32) {
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_secs(seconds.into()));
            print!("{}", super::EXIT_MESSAGE.get().map_or("", String::as_str));
            std::process::exit(0);
        });
    }
}
