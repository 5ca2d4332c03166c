//! A temporary file that child processes can open.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// Deleted when dropped. On Linux it has no name in any folder, so that even a killed run leaves
/// nothing behind, and children reach it through `/proc`.
#[derive(Debug)]
pub(crate) struct SharedFile {
    pub file: File,
    #[cfg(target_os = "linux")]
    path: PathBuf,
    #[cfg(not(target_os = "linux"))]
    path: tempfile::TempPath,
}

impl SharedFile {
    #[cfg(target_os = "linux")]
    pub fn new() -> io::Result<Self> {
        use std::os::fd::AsRawFd;
        let file = tempfile::tempfile()?;
        let path = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()).into();
        Ok(Self { file, path })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn new() -> io::Result<Self> {
        let (file, path) = tempfile::NamedTempFile::with_prefix("internlab-")?.into_parts();
        Ok(Self { file, path })
    }

    /// Where any process of this user can open it, while `self` lives.
    pub fn path(&self) -> PathBuf {
        Path::to_path_buf(&self.path)
    }
}
