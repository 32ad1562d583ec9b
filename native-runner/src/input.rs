//! The paths of a command line to the text of a program.

use ir_core::limits::MAX_SOURCE_BYTES;
use ir_core::source::Sources;
use ir_core::span::FileId;
use ir_core::{library, syntax};
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Where build tools write. A package may have such a name too, which `is_skipped` tells apart.
const BUILD_FOLDERS: [&str; 5] = ["build", "target", "out", "bin", "node_modules"];

#[derive(Debug, Default)]
pub struct Input {
    pub sources: Sources,
    /// How many of the sources the paths named. The siblings that those use come after them.
    pub named: usize,
    /// The files in the folders that are not Java text.
    pub left_out: Vec<Error>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read `{}`: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("there is no Java file in `{}`", .0.display())]
    NoJava(PathBuf),
    #[error("{}:{line}: this is not UTF-8 text; save the file as UTF-8, which `javac` too expects", path.display())]
    Encoding { path: PathBuf, line: usize },
    #[error("`{}` is larger than the limit of {} MiB", .0.display(), MAX_SOURCE_BYTES >> 20)]
    TooLarge(PathBuf),
}

impl Error {
    /// Whether it is a file's contents that are at fault, and not its path.
    pub fn is_in_text(&self) -> bool {
        matches!(self, Self::Encoding { .. } | Self::TooLarge(_))
    }
}

impl Input {
    /// Reads each path: a file, a folder of Java files, or `-` for standard input. A Java file brings the files
    /// that it uses from under its package's root.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut reader = Reader::default();
        let (mut lone_files, mut left_out) = (Vec::new(), Vec::new());
        for path in paths.iter().map(AsRef::as_ref) {
            if path == Path::new("-") {
                reader.sources.add("<stdin>", text(path, io::stdin())?);
            } else if path.is_dir() {
                for file in java_files(path)? {
                    match reader.add(&file) {
                        Err(error) if error.is_in_text() => left_out.push(error),
                        added => _ = added?,
                    }
                }
            } else if let Some(file) = reader.add(path)?.filter(|_| is_java(path)) {
                lone_files.push((path, file));
            }
        }
        let named = reader.sources.iter().count();
        for (path, file) in lone_files {
            reader.add_siblings(path, file)?;
        }
        Ok(Self { sources: reader.sources, named, left_out })
    }
}

#[derive(Default)]
struct Reader {
    sources: Sources,
    seen: HashSet<PathBuf>,
    /// Names are matched against listings, since some file systems ignore case.
    listings: HashMap<PathBuf, HashSet<OsString>>,
}

impl Reader {
    /// `None` if the file is already there, under any name.
    fn add(&mut self, path: &Path) -> Result<Option<FileId>, Error> {
        let file = File::open(path).map_err(|cause| Error::Unreadable { path: path.into(), cause })?;
        if !self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
            return Ok(None);
        }
        Ok(Some(self.sources.add(path.display().to_string(), text(path, file)?)))
    }

    fn add_siblings(&mut self, path: &Path, file: FileId) -> Result<(), Error> {
        let mentions = syntax::mentions(&self.sources[file].text);
        let folder = path.parent().unwrap_or(path);
        let root = package_root(folder, &mentions.package);
        let mut wanted: Vec<String> = mentions.classes.into_iter().collect();
        while let Some(class) = wanted.pop() {
            let (package, name) = class.rsplit_once('.').unwrap_or(("", &class));
            let folder = match &root {
                _ if package == mentions.package => folder.to_owned(),
                Some(root) => root.join(package.split('.').collect::<PathBuf>()),
                None => continue,
            };
            let name = format!("{name}.java");
            if self.holds(&folder, &name)
                && library::find(library::renamed(&class).unwrap_or(&class)).is_none()
                && let Some(sibling) = self.add(&folder.join(name))?
            {
                wanted.extend(syntax::mentions(&self.sources[sibling].text).classes);
            }
        }
        Ok(())
    }

    fn holds(&mut self, folder: &Path, name: &str) -> bool {
        let list =
            || fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten().map(|entry| entry.file_name());
        self.listings.entry(folder.into()).or_insert_with(|| list().collect()).contains(std::ffi::OsStr::new(name))
    }
}

/// The folder above a package's folders, if `folder` is laid out that way.
fn package_root(folder: &Path, package: &str) -> Option<PathBuf> {
    let package: PathBuf = package.split('.').collect();
    let above = |folder: &Path| {
        let root = folder.ancestors().nth(package.components().count());
        root.filter(|_| folder.ends_with(&package)).map(Path::to_owned)
    };
    above(folder).or_else(|| above(&Path::new(".").join(folder).canonicalize().ok()?))
}

fn java_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_skipped(entry)) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).into();
            Error::Unreadable { path, cause: error.into() }
        })?;
        if is_java(entry.path()) && entry.path().is_file() {
            files.push(entry.into_path());
        }
    }
    if files.is_empty() { Err(Error::NoJava(folder.into())) } else { Ok(files) }
}

/// Hidden files and build folders. A folder that holds Java files of a package with its name is source.
fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let declares_it = |file: fs::DirEntry| {
        is_java(&file.path())
            && fs::read_to_string(file.path())
                .is_ok_and(|text| syntax::mentions(&text).package.rsplit('.').next() == Some(&name))
    };
    let is_package = || fs::read_dir(entry.path()).into_iter().flatten().flatten().any(declares_it);
    entry.depth() > 0 && (name.starts_with('.') || BUILD_FOLDERS.contains(&&*name) && !is_package())
}

fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "java")
}

fn text(path: &Path, source: impl Read) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = source.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| Error::Unreadable { path: path.into(), cause })? > MAX_SOURCE_BYTES {
        return Err(Error::TooLarge(path.into()));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Error::Encoding { path: path.into(), line: 1 + valid.iter().filter(|&&byte| byte == b'\n').count() }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The files that `path` brings from a tree of `files`, with a `+` before each sibling.
    fn read(files: &[(&str, &str)], path: &str) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let file = root.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        let input = Input::read(&[root.path().join(path)]).unwrap();
        let relative = |name: &str| Path::new(name).strip_prefix(root.path()).unwrap().display().to_string();
        let sources = input.sources.iter();
        sources
            .map(|(file, source)| {
                if (file.0 as usize) < input.named { "" } else { "+" }.to_owned() + &relative(&source.name)
            })
            .collect()
    }

    #[test]
    fn a_lone_file_brings_only_the_siblings_that_it_needs() {
        let files = [
            ("src/app/Main.java", "package app; import hat.Accelerator; class Main { Helper helper; }"),
            ("src/app/Helper.java", "package app; import maths.*; class Helper { Vector vector; Main main; }"),
            ("src/app/Unused.java", "not Java"),
            ("src/maths/Vector.java", "package maths; public class Vector {}"),
            ("src/hat/Accelerator.java", "package hat; public class Accelerator {}"),
        ];
        assert_eq!(read(&files, files[0].0), ["src/app/Main.java", "+src/app/Helper.java", "+src/maths/Vector.java"]);
    }

    #[test]
    fn a_folder_is_read_without_hidden_and_build_folders() {
        let files = [
            ("app/A.java", ""),
            ("app/build/B.java", "package app.build;"),
            ("app/notes.txt", ""),
            ("build/app/A.java", ""),
            (".git/C.java", ""),
        ];
        assert_eq!(read(&files, ""), ["app/A.java", "app/build/B.java"]);
    }

    #[test]
    fn text_in_another_encoding_is_refused_at_its_line() {
        let error = text(Path::new("A.java"), &b"class A {\n// caf\xe9\n}"[..]).unwrap_err();
        assert!(error.to_string().starts_with("A.java:2: this is not UTF-8"), "{error}");
    }
}
