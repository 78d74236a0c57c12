//! Where one output goes, and how a file comes to appear whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Seek};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Names for descriptors that are open already. Behind one may be a file that others write to.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

pub enum Destination {
    /// A device, a pipe or a descriptor, which renaming would replace.
    InPlace(PathBuf),
    /// The draft has no name, so a run that is killed leaves nothing behind.
    Whole { draft: File, target: PathBuf, permissions: Option<Permissions> },
}

impl Destination {
    /// Fails if the path cannot be written, and changes nothing.
    pub fn new(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if existing.as_ref().is_some_and(|it| it.is_dir()) || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(io::Error::other("it names a folder; name a file"));
        }
        if existing.as_ref().is_some_and(|it| !it.is_file()) || is_descriptor(path) {
            return Ok(Self::InPlace(path.to_owned()));
        }
        if existing.is_some() {
            // Renaming would take no notice of a file's being read-only.
            File::options().write(true).open(path)?;
        }
        let target = through_links(path);
        let draft = tempfile::tempfile_in(folder(&target)).map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::other(format!("there is no folder {}", folder(&target).display())),
            _ => error,
        })?;
        Ok(Self::Whole { draft, target, permissions: existing.map(|it| it.permissions()) })
    }

    pub fn open(&self) -> io::Result<File> {
        match self {
            Self::InPlace(path) => File::options().append(true).open(path),
            Self::Whole { draft, .. } => draft.try_clone(),
        }
    }

    /// Stores what was written beside its place. What remains is a rename, which needs no room on the disk.
    pub fn stage(self) -> io::Result<Staged> {
        let Self::Whole { mut draft, target, permissions } = self else { return Ok(Staged(None)) };
        let at_most = permissions.clone().unwrap_or(Permissions::from_mode(0o666));
        let mut named = tempfile::Builder::new().prefix(".hdlgen").permissions(at_most).tempfile_in(folder(&target))?;
        draft.rewind()?;
        io::copy(&mut draft, named.as_file_mut())?;
        // The umask is for new files only.
        permissions.map(|kept| named.as_file().set_permissions(kept)).transpose()?;
        Ok(Staged(Some((named.into_temp_path(), target))))
    }
}

/// A finished file under a hidden name. Dropping it removes the file.
pub struct Staged(Option<(TempPath, PathBuf)>);

impl Staged {
    pub fn put_in_place(self) -> io::Result<()> {
        self.0.map_or(Ok(()), |(hidden, target)| hidden.persist(target).map_err(|failure| failure.error))
    }
}

pub fn is_descriptor(path: &Path) -> bool {
    DESCRIPTORS.iter().any(|descriptor| path.starts_with(descriptor))
}

/// One spelling for each place where a file is or could be.
pub fn identity(path: &Path) -> Option<PathBuf> {
    let target = through_links(path);
    Some(fs::canonicalize(folder(&target)).ok()?.join(target.file_name()?))
}

/// Unlike `canonicalize`, this follows a link to a file that is yet to be made.
fn through_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| Some(folder(path).join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS + 1).last().unwrap_or_default()
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
