//! Tells whether two paths lead to one file, however they are spelt and whether or not it exists.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// The path that stands for standard input or output.
pub const DASH: &str = "-";
/// The most links in a row that Linux follows.
const MAX_LINKS: usize = 40;

/// Which file or pipe a path leads to. A device such as `/dev/null` has none, since it can be shared.
#[derive(Debug, PartialEq, Eq)]
pub enum Identity {
    File(Key),
    /// A name in a folder, where there is no file yet.
    Unmade(Key, OsString),
}

impl Identity {
    pub fn of(path: &Path) -> Option<Self> {
        if path.exists() {
            return system::of(path);
        }
        let path = follow_links(path).ok()?;
        let mut name = path.file_name()?.to_owned();
        // The usual file systems of these two ignore case.
        if cfg!(any(windows, target_os = "macos")) {
            name = name.to_string_lossy().to_lowercase().into();
        }
        Some(Self::Unmade(system::key(folder_of(&path))?, name))
    }

    pub fn of_input(path: &Path) -> Option<Self> {
        if path == DASH { system::stream(io::stdin()) } else { Self::of(path) }
    }

    pub fn of_stdout() -> Option<Self> {
        system::stream(io::stdout())
    }
}

/// Follows links one by one, even where their target is yet to be made. It stops at a descriptor.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let last = path.as_os_str().as_encoded_bytes().last();
        if last.is_none_or(|&byte| std::path::is_separator(byte.into())) {
            return Err(io::Error::other("it is not a file name"));
        }
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = folder_of(&path).canonicalize()?.join(next),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("its links lead round in a circle"))
}

/// Whether the path names a file that is already open, as `/dev/fd/3` does.
pub fn is_descriptor(path: &Path) -> bool {
    let folder = folder_of(path).canonicalize();
    folder.is_ok_and(|folder| folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

use system::Key;

/// `same_file` opens each path, which would wait on a pipe and fail on a file that we may not read.
#[cfg(unix)]
mod system {
    use std::fs::{File, Metadata};
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    use std::path::Path;

    use super::Identity;

    /// The device and the inode.
    pub type Key = (u64, u64);

    pub fn key(path: &Path) -> Option<Key> {
        path.metadata().ok().map(|file| (file.dev(), file.ino()))
    }

    pub fn of(path: &Path) -> Option<Identity> {
        identify(path.metadata().ok()?)
    }

    pub fn stream(stream: impl AsFd) -> Option<Identity> {
        identify(File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()?)
    }

    fn identify(file: Metadata) -> Option<Identity> {
        (!file.file_type().is_char_device()).then(|| Identity::File((file.dev(), file.ino())))
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::io::AsHandle;
    use std::path::Path;

    pub use same_file::Handle as Key;

    use super::Identity;

    pub fn key(path: &Path) -> Option<Key> {
        Key::from_path(path).ok()
    }

    pub fn of(path: &Path) -> Option<Identity> {
        path.is_file().then(|| key(path)).flatten().map(Identity::File)
    }

    pub fn stream(stream: impl AsHandle) -> Option<Identity> {
        let file = stream.as_handle().try_clone_to_owned().ok()?.into();
        Key::from_file(file).ok().map(Identity::File)
    }
}
