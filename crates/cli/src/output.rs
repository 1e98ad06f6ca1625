//! Files that are written whole or not at all.
//!
//! The contents gather in a file without a name, which the system removes however the program ends.
//! Only a file with a name can be renamed into place, so they are then copied to one, and Ctrl-C
//! waits for that moment to pass.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{self, Path};

use anyhow::Context;

use crate::signals::Hold;

/// A file that a command is to write, from [`Inputs::output`](crate::inputs::Inputs::output).
pub(crate) struct Output<'a>(&'a Path);

impl<'a> Output<'a> {
    pub(crate) fn unchecked(path: &'a Path) -> Self {
        Self(path)
    }

    /// What every error in writing it starts with.
    pub(crate) fn failure(&self) -> String {
        format!("cannot write {}", self.0.display())
    }

    /// Has `fill` write the contents, and puts them in place only if it succeeds. `fill` gives its
    /// own write errors the context of [`failure`](Self::failure).
    ///
    /// A link is followed. A device, a pipe or a link to nothing is written directly, so that it stays.
    pub(crate) fn write(
        &self,
        fill: &mut dyn FnMut(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let (path, failed) = (self.0, || self.failure());
        let old = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            // Such as `file/.`, which no check could open, and yet a rename would find.
            found => Some(found.with_context(failed)?),
        };
        if old.as_ref().map_or_else(|| path.is_symlink(), |old| !old.is_file()) {
            let mut writer = BufWriter::new(File::create(path).with_context(failed)?);
            fill(&mut writer)?;
            return writer.flush().with_context(failed);
        }
        let target =
            fs::canonicalize(path).or_else(|_| path::absolute(path)).with_context(failed)?;
        let folder = target.parent().unwrap_or(&target);
        let mut writer = BufWriter::new(tempfile::tempfile_in(folder).with_context(failed)?);
        fill(&mut writer)?;
        let mut contents = writer.into_inner().map_err(io::Error::from).with_context(failed)?;
        without_interruption(|| replace(&target, folder, old.as_ref(), &mut contents))
            .with_context(failed)
    }

    /// As [`write`](Self::write), for contents that are ready.
    pub(crate) fn write_all(&self, bytes: &[u8]) -> anyhow::Result<()> {
        self.write(&mut |file| file.write_all(bytes).with_context(|| self.failure()))
    }
}

fn replace(
    target: &Path,
    folder: &Path,
    old: Option<&Metadata>,
    contents: &mut File,
) -> io::Result<()> {
    let builder = tempfile::Builder::new();
    let mut draft = match old {
        // This is for its owner alone until it has the permissions of the file that it replaces.
        Some(_) => builder.tempfile_in(folder)?,
        None => builder.make_in(folder, |name| File::create_new(name))?,
    };
    contents.rewind()?;
    io::copy(contents, draft.as_file_mut())?;
    if let Some(old) = old {
        keep_access(draft.as_file(), old)?;
    }
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

fn keep_access(new: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Any member may keep the group, but only the superuser may give a file away.
        _ = fchown(new, None, Some(old.gid()));
        _ = fchown(new, Some(old.uid()), None);
    }
    new.set_permissions(old.permissions())
}

/// Holds back the signals that end a program until `work` is done, and then obeys them.
fn without_interruption(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let _hold = Hold::new()?;
    work()
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::low_level;

    use super::*;

    /// The signal ends the process, so the test starts itself again, with a file to write.
    #[test]
    fn a_signal_waits_for_the_work_and_then_ends_the_program() {
        const FILE: &str = "INSTEP_TEST_SIGNALLED_FILE";
        const SIGNAL: &str = "INSTEP_TEST_SIGNAL";
        if let (Some(path), Ok(signal)) = (std::env::var_os(FILE), std::env::var(SIGNAL)) {
            let signal = signal.parse().unwrap();
            let work = || low_level::raise(signal).and_then(|()| fs::write(path, "finished"));
            return without_interruption(work).unwrap();
        }
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            let folder = tempfile::tempdir().unwrap();
            let mut again = Command::new(std::env::current_exe().unwrap());
            again.arg("a_signal_waits_for_the_work").env(FILE, folder.path().join("file"));
            again.env(SIGNAL, signal.to_string());
            assert_eq!(again.output().unwrap().status.signal(), Some(signal));
            assert_eq!(fs::read(folder.path().join("file")).unwrap(), b"finished");
        }
    }
}
