//! A scratch folder to run the program in.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;

use cl_filters::image::DynamicImage;
use tempfile::TempDir;

/// Khronos's loader cuts this list short when it reads it, and the program must get all of it.
static DRIVERS: LazyLock<Option<OsString>> =
    LazyLock::new(|| std::env::var_os("OCL_ICD_FILENAMES"));

/// On the device that the program takes.
pub(crate) fn context() -> cl_runtime::Result<cl_runtime::Context> {
    LazyLock::force(&DRIVERS);
    cl_runtime::Context::new()
}

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn with(name: &str, image: &DynamicImage) -> Self {
        let folder = Self::new();
        folder.save(name, image);
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn open(&self, name: &str) -> DynamicImage {
        cl_filters::image::open(self.path(name)).unwrap()
    }

    /// What a subfolder holds, hidden files too.
    pub(crate) fn names(&self, subfolder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(subfolder)).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub(crate) fn save(&self, name: &str, image: &DynamicImage) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        image.save(self.path(name)).unwrap();
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, args: &str) -> Command {
        // The variable lets these tests check an installed program.
        let program = std::env::var_os("CL_FILTER");
        let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_cl-filter").into()));
        command.args(args.split(' ')).current_dir(self.0.path());
        command.envs(DRIVERS.iter().map(|list| ("OCL_ICD_FILENAMES", list)));
        command
    }

    /// The program, after a shell has run `setting`.
    #[cfg(unix)]
    pub(crate) fn command_after(&self, setting: &str, args: &str) -> Command {
        let (program, mut shell) = (self.command(args), Command::new("sh"));
        shell.args(["-c", &format!("{setting}; exec \"$@\""), "sh"]);
        shell.arg(program.get_program()).args(program.get_args());
        shell.current_dir(self.0.path());
        shell
    }

    pub(crate) fn run(&self, args: &str) -> Output {
        self.command(args).output().unwrap()
    }

    /// Returns the notes that it printed.
    #[track_caller]
    pub(crate) fn succeeds(&self, args: &str) -> String {
        let output = self.run(args);
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{args}: {notes}");
        notes
    }

    /// Expects one line with all of `words` in it, and no new file.
    #[track_caller]
    pub(crate) fn fails(&self, args: &str, status: i32, words: &[&str]) {
        let before = self.names(".");
        let output = self.run(args);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{args}: {message}");
        assert_eq!(message.lines().count(), 1, "{args}: {message}");
        assert!(
            words.iter().all(|word| message.contains(word)),
            "{args}: {message}"
        );
        assert_eq!(self.names("."), before);
    }
}
