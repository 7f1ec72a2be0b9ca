//! What a checked kernel did wrong.

use std::fmt;

use cl_syntax::translate::{self, Site};

/// An access that a checked kernel was stopped from making.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The kernel's name.
    pub kernel: String,
    /// What it tried, such as `read` or `wrote`.
    pub action: String,
    /// The pointer, array or image, as the C spells it.
    pub object: String,
    /// The index: one number, or an image's coordinates.
    pub index: Vec<i64>,
    /// The object's length, or an image's size.
    pub length: Vec<u64>,
    /// The global id of the work-item. If several faulted, this is one of them.
    pub work_item: [u64; 3],
    /// The file that the C was written in.
    pub file: String,
    /// The line in that file.
    pub line: u32,
    range_dimensions: usize,
}

impl Fault {
    /// The site is missing only if an unchecked kernel has written over the record.
    pub(crate) fn new(
        kernel: &str,
        site: Option<&Site>,
        raw: &translate::Fault,
        range_dimensions: usize,
    ) -> Self {
        let text = |part: fn(&Site) -> &String| site.map_or("?", |site| part(site)).to_owned();
        let dimensions = raw.dimensions.clamp(1, 3);
        let object = text(|site| &site.object);
        Self {
            kernel: kernel.to_owned(),
            action: text(|site| &site.action),
            object: cl_syntax::names::unescaped(&object).to_owned(),
            index: raw.index[..dimensions].to_vec(),
            length: raw.length[..dimensions].to_vec(),
            work_item: raw.work_item,
            file: text(|site| &site.file),
            line: site.map_or(0, |site| site.line),
            range_dimensions,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            kernel,
            action,
            object,
            file,
            line,
            ..
        } = self;
        let (index, length) = (join(&self.index, ", "), join(&self.length, "×"));
        let extent = if self.length.len() == 1 {
            "length"
        } else {
            "size"
        };
        let work_item = match &self.work_item[..self.range_dimensions] {
            [id] => id.to_string(),
            ids => format!("({})", join(ids, ", ")),
        };
        if action == Site::DIVERGED {
            return write!(
                f,
                "kernel `{kernel}` would split its group around a barrier: `{object}` is {index} in work-item {work_item}, but {length} in the group's first, at {file}:{line}"
            );
        }
        write!(
            f,
            "kernel `{kernel}` {action} `{object}[{index}]`, {extent} {length}, in work-item {work_item}, at {file}:{line}"
        )
    }
}

fn join(numbers: &[impl ToString], separator: &str) -> String {
    numbers
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(separator)
}
