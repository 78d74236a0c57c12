//! Where one output goes, and how a file comes to appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

/// Names for descriptors that are open already. Behind one may be a file that others write to.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
/// The usual 255 bytes, less what the hidden name adds while the file is put in place.
const LONGEST_NAME: usize = 247;

pub enum Destination {
    /// A device, a pipe or a descriptor, which renaming would replace.
    InPlace(PathBuf),
    /// The draft has no name, so a run that is killed leaves nothing behind.
    Whole(AtomicWriteFile),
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
        if target.file_name().is_some_and(|name| name.len() > LONGEST_NAME) {
            return Err(io::Error::other(format!("its name is over the limit of {LONGEST_NAME} bytes")));
        }
        AtomicWriteFile::open(&target).map(Self::Whole).map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::other(format!("there is no folder {}", folder(&target).display())),
            _ => error,
        })
    }

    pub fn open(&self) -> io::Result<File> {
        match self {
            Self::InPlace(path) => File::options().append(true).open(path),
            Self::Whole(draft) => draft.as_file().try_clone(),
        }
    }

    pub fn commit(self) -> io::Result<()> {
        if let Self::Whole(draft) = self { draft.commit() } else { Ok(()) }
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes all of these files, the folders that they lie in and some `empty` ones, or else leaves the disk as it was.
pub fn write_all(files: &[(PathBuf, String)], empty: &[PathBuf]) -> Result<()> {
    let mut made = Vec::new();
    let mut attempt = || {
        let folders = files.iter().filter_map(|(path, _)| path.parent()).chain(empty.iter().map(PathBuf::as_path));
        folders.into_iter().try_for_each(|folder| make_folder(folder, &mut made))?;
        let draft = |(path, text): &(PathBuf, String)| {
            let written = |draft: Destination| draft.open()?.write_all(text.as_bytes()).map(|()| draft);
            Destination::new(path).and_then(written).with_context(|| cannot_write(path))
        };
        let drafts = files.iter().map(draft).collect::<Result<Vec<_>>>()?;
        files.iter().zip(drafts).try_for_each(|((path, _), draft)| draft.commit().with_context(|| cannot_write(path)))
    };
    attempt().inspect_err(|_| made.iter().rev().for_each(|folder| drop(fs::remove_dir(folder))))
}

/// Adds to `made` each folder that was not there.
fn make_folder(folder: &Path, made: &mut Vec<PathBuf>) -> Result<()> {
    for folder in Vec::from_iter(folder.ancestors()).into_iter().rev().filter(|it| !it.as_os_str().is_empty()) {
        if !folder.is_dir() {
            fs::create_dir(folder).with_context(|| format!("cannot create {}", folder.display()))?;
            made.push(folder.to_owned());
        }
    }
    Ok(())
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
