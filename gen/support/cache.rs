//! Built files, kept by the hash of all that went into them.
//!
//! Runs may share the folder: each entry is built under a lock, appears by a rename, and is checked before each use.

use std::env;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use super::digest::Digest;

/// An entry that has gone unused for this long is deleted by the next build.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);
const PREFIX: &str = "build-";

pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// `$HDLGEN_CACHE`, or else `hdlgen` in the user's cache folder.
    pub fn open() -> Result<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let usual = || variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        let folder = variable("HDLGEN_CACHE").or_else(|| Some(usual()?.join("hdlgen")));
        Self::at(&folder.context("there is no home folder to keep builds in; set HDLGEN_CACHE to a folder")?)
    }

    fn at(folder: &Path) -> Result<Self> {
        let folder =
            fs::create_dir_all(folder).and_then(|()| folder.canonicalize()).with_context(|| unusable(folder))?;
        Ok(Self { folder })
    }

    /// The file that `inputs` lead to. If it is absent or damaged, `build` gets an empty folder and names a file in it.
    pub fn get(&self, inputs: &[&[u8]], build: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<PathBuf> {
        let entry = self.folder.join(format!("{PREFIX}{}", Digest::of(inputs)));
        let (checksum, work) = (entry.with_extension("sha256"), entry.with_extension("work"));
        let cannot_use = || unusable(&self.folder);
        let _lock = lock(&entry.with_extension("lock")).with_context(cannot_use)?;
        if fs::read_to_string(&checksum).is_ok_and(|stored| describe(&entry).is_ok_and(|found| found == stored)) {
            return Ok(entry);
        }
        self.prune();
        for leftover in [&entry, &checksum, &work] {
            remove(leftover);
        }
        fs::create_dir(&work).with_context(cannot_use)?;
        let result = build(&work).and_then(|built| {
            let keep = || fs::rename(work.join(built), &entry).and_then(|()| fs::write(&checksum, describe(&entry)?));
            keep().with_context(cannot_use)
        });
        remove(&work);
        result.map(|()| entry)
    }

    fn prune(&self) {
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let (name, path) = (file.file_name(), file.path());
            let ours =
                name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(".lock")).is_some_and(is_digest);
            let age = file.metadata().and_then(|found| found.modified()).ok().and_then(|used| used.elapsed().ok());
            if ours && age.is_some_and(|age| age > LIFETIME) {
                for extension in ["sha256", "", "work", "lock"] {
                    remove(&path.with_extension(extension));
                }
            }
        }
    }
}

fn unusable(folder: &Path) -> String {
    format!("cannot keep builds in {} (set HDLGEN_CACHE to another folder)", folder.display())
}

/// Waits for the entry's lock. The lock file's date is the entry's last use.
fn lock(path: &Path) -> io::Result<File> {
    let file = File::options().create(true).append(true).open(path)?;
    file.lock()?;
    let _ = file.set_modified(SystemTime::now());
    Ok(file)
}

/// Changes when the file's bytes do, or its right to be run.
fn describe(path: &Path) -> io::Result<String> {
    let executable = std::os::unix::fs::MetadataExt::mode(&fs::metadata(path)?) & 0o100 != 0;
    Ok(Digest::of(&[&fs::read(path)?, &[executable.into()]]))
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

fn is_digest(text: &str) -> bool {
    text.len() == Digest::HEX_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    struct Fixture {
        cache: Cache,
        builds: AtomicUsize,
        _folder: tempfile::TempDir,
    }

    impl Fixture {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            Self { cache: Cache::at(folder.path()).unwrap(), builds: AtomicUsize::new(0), _folder: folder }
        }

        fn get(&self, text: &str) -> PathBuf {
            let entry = self.cache.get(&[text.as_bytes()], |work| {
                self.builds.fetch_add(1, Ordering::Relaxed);
                std::thread::sleep(Duration::from_millis(20));
                fs::write(work.join("made"), text)?;
                Ok("made".into())
            });
            assert_eq!(fs::read_to_string(entry.as_ref().unwrap()).unwrap(), text);
            entry.unwrap()
        }

        fn builds(&self) -> usize {
            self.builds.load(Ordering::Relaxed)
        }
    }

    #[test]
    fn concurrent_runs_build_each_entry_once() {
        let fixture = &Fixture::new();
        std::thread::scope(|scope| {
            for text in ["a", "b", "a", "a", "b", "a"] {
                scope.spawn(move || fixture.get(text));
            }
        });
        assert_eq!(fixture.builds(), 2);
    }

    #[test]
    fn a_damaged_entry_is_built_again() {
        let fixture = Fixture::new();
        let entry = fixture.get("a");
        fs::write(&entry, "b").unwrap();
        fixture.get("a");
        fs::remove_file(&entry).and_then(|()| fs::create_dir(&entry)).unwrap();
        fixture.get("a");
        fs::remove_file(entry.with_extension("sha256")).unwrap();
        fixture.get("a");
        assert_eq!(fixture.builds(), 4);
    }

    #[test]
    fn a_failed_build_is_not_remembered() {
        let fixture = Fixture::new();
        assert!(fixture.cache.get(&[b"a"], |_| anyhow::bail!("no")).is_err());
        fixture.get("a");
    }

    #[test]
    fn a_build_removes_only_our_own_stale_entries() {
        let fixture = Fixture::new();
        let (stale, fresh) = (fixture.get("a"), fixture.get("b"));
        let foreign = fixture.cache.folder.join("build-mine.lock");
        for lock in [stale.with_extension("lock"), foreign.clone()] {
            File::create(lock).unwrap().set_modified(SystemTime::now() - 2 * LIFETIME).unwrap();
        }
        fixture.get("c");
        assert_eq!([stale.exists(), fresh.exists(), foreign.exists()], [false, true, true]);
    }
}
