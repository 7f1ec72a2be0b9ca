//! The programs of the corpus: each .cl file, with what its host code would put before it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cl_syntax::{Define, FileIncludes, Input};

use crate::download;

/// One .cl file, and what it needs in order to compile.
#[derive(Clone, Debug)]
pub struct Program {
    /// `darktable`, `silx` or `pyFAI`.
    pub project: &'static str,
    /// The project and the file's path in it: `silx/sift/image.cl`.
    pub name: String,
    /// The files to join. The last is the one the program is named for.
    pub files: Vec<PathBuf>,
    /// What the host would define.
    pub defines: Vec<Define>,
    /// Include folders.
    pub folders: Vec<PathBuf>,
}

impl Program {
    /// The program for an unknown device.
    ///
    /// # Errors
    /// A file cannot be read.
    pub fn input(&self) -> Result<Input> {
        let read = |path: &PathBuf| {
            let source = self.includes().read(&path.to_string_lossy());
            source.with_context(|| format!("cannot read {}", path.display()))
        };
        let mut input = Input::new(self.files.iter().map(read).collect::<Result<Vec<_>>>()?);
        input.defines.clone_from(&self.defines);
        Ok(input)
    }

    /// Finds its includes.
    pub fn includes(&self) -> FileIncludes {
        FileIncludes::new("", &self.folders)
    }
}

const DOUBLEWORD: &str = "silx/doubleword.cl";
const HISTOGRAM: &str =
    "BINS=1000 NIMAGE=1048576 WORKGROUP_SIZE=128 EPS=1e-7f SIZE=1048576 POS_SIZE=8388608";
const INTEGRATION: &str = "NBINS=1000 NIMAGE=1048576 NLUT=64 ON_CPU=0 WORKGROUP_SIZE=128";

/// The start of a program's name, the files before it, and its defines. The first match counts.
const NEEDS: &[(&str, &[&str], &str)] = &[
    ("silx/sift/sift.cl", &[], ""),
    ("silx/sift/", &["silx/sift/sift.cl"], ""),
    ("silx/statistics.cl", &[DOUBLEWORD], ""),
    ("silx/preprocess.cl", &[], "NIMAGE=1048576"),
    ("silx/medfilt.cl", &["silx/bitonic.cl"], ""),
    (
        "silx/sparse.cl",
        &[],
        "IMAGE_WIDTH=1024 DTYPE=float IDX_DTYPE=int",
    ),
    (
        "silx/convolution_textures.cl",
        &[],
        "IMAGE_DIMS=2 FILTER_DIMS=2",
    ),
    (
        "pyFAI/collective/comb_sort.cl",
        &["pyFAI/collective/reduction.cl"],
        "",
    ),
    ("pyFAI/ocl_lut", &[], HISTOGRAM),
    ("pyFAI/ocl_hist_", &[], HISTOGRAM),
    (
        "pyFAI/ocl_azim_CSR.cl",
        &[DOUBLEWORD, "pyFAI/preprocess.cl"],
        INTEGRATION,
    ),
    (
        "pyFAI/medfilt.cl",
        &[
            DOUBLEWORD,
            "pyFAI/preprocess.cl",
            "pyFAI/ocl_azim_CSR.cl",
            "pyFAI/collective/reduction.cl",
            "pyFAI/collective/scan.cl",
            "pyFAI/collective/comb_sort.cl",
        ],
        INTEGRATION,
    ),
    ("pyFAI/kahan.cl", &[], ""),
    ("pyFAI/", &[DOUBLEWORD], INTEGRATION),
];

/// Every .cl file of darktable, silx and pyFAI, downloaded if need be. A few do not compile.
///
/// # Errors
/// A download fails.
pub fn programs() -> Result<Vec<Program>> {
    let projects = [
        ("darktable", download::darktable()?),
        ("silx", download::wheel("silx", "silx/resources/opencl")?),
        ("pyFAI", download::wheel("pyFAI", "pyFAI/resources/openCL")?),
    ];
    // silx and pyFAI include this for their editor's sake, and drop the line when they build.
    let stubs = crate::folder().join("stubs");
    fs::create_dir_all(&stubs)?;
    fs::write(stubs.join("for_eclipse.h"), "")?;
    let stubs = stubs.canonicalize()?;

    let path_of = |name: &&str| {
        let inside = |(project, root): &(&str, PathBuf)| {
            Some(root.join(name.strip_prefix(project)?.get(1..)?))
        };
        projects.iter().find_map(inside)
    };
    let mut programs = Vec::new();
    for (project, root) in &projects {
        for file in cl_files(root)? {
            let name = format!("{project}/{}", file.strip_prefix(root)?.display());
            let needs = NEEDS.iter().find(|(start, ..)| name.starts_with(start));
            let (before, defines) =
                needs.map_or((&[][..], ""), |&(_, before, defines)| (before, defines));
            let defines = defines
                .split(' ')
                .filter_map(|define| define.split_once('='));
            programs.push(Program {
                project,
                name,
                files: before.iter().filter_map(path_of).chain([file]).collect(),
                defines: defines
                    .map(|(name, value)| Define::new(name, value))
                    .collect(),
                folders: vec![root.clone(), stubs.clone()],
            });
        }
    }
    Ok(programs)
}

/// The .cl files in a folder and below it, sorted; or `path` itself, if it is a file.
///
/// # Errors
/// A folder cannot be read.
pub fn cl_files(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).with_context(|| format!("cannot read {}", path.display()))? {
        let path = entry?.path();
        if path.is_dir() || path.extension().is_some_and(|it| it == "cl") {
            files.extend(cl_files(&path)?);
        }
    }
    files.sort();
    Ok(files)
}
