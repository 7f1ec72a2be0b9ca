//! From a file's bytes to lines that hold only cells and separators.

/// A line, or one bracketed row of it, and its number in the file.
pub(super) struct Line {
    pub(super) number: usize,
    pub(super) text: String,
}

/// Decodes UTF-8, UTF-16 or a Windows code page, with typographers' characters made plain.
pub(super) fn decode(bytes: &[u8]) -> Result<String, String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec())
            .unwrap_or_else(|_| bytes.iter().copied().map(windows_1252).collect()),
    };
    if text.contains('\0') {
        return Err("it is not text: save a spreadsheet as CSV first".into());
    }
    Ok(text
        .replace("\r\n", "\n")
        .chars()
        .filter_map(plain)
        .collect())
}

/// Right for the characters that matter to numbers.
fn windows_1252(byte: u8) -> char {
    match byte {
        0x93 | 0x94 => '"',
        0x96 | 0x97 => '-',
        _ => byte.into(),
    }
}

fn plain(c: char) -> Option<char> {
    Some(match c {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{1a}' => return None,
        '\r' | '\n' | '\u{85}' | '\u{2028}' => '\n',
        '\u{2212}' | '\u{2010}'..='\u{2014}' => '-',
        '“' | '”' | '‘' | '’' | '\'' => '"',
        // Full-width digits and punctuation.
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0)?,
        _ if c.is_whitespace() => ' ',
        _ => c,
    })
}

pub(super) fn lines(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = without_comment(line).trim();
        if !is_decoration(line) {
            let rows = bracketed_rows(line).into_iter();
            lines.extend(rows.map(|text| Line { number, text }));
        }
    }
    lines
}

fn without_comment(line: &str) -> &str {
    // A spreadsheet's errors, such as #DIV/0!, stand where a weight is missing.
    let is_error = |rest: &str| {
        let errors = ["#DIV/", "#N/A", "#NAME", "#NUM", "#REF", "#VALUE"];
        errors.iter().any(|error| rest.starts_with(error))
    };
    let hash = line.find('#').filter(|&at| !is_error(&line[at..]));
    let start = [hash, line.find("//"), line.starts_with('%').then_some(0)];
    &line[..start.into_iter().flatten().min().unwrap_or(line.len())]
}

/// Whether it is blank, a rule or a fence of Markdown, or Excel's hint about the separator.
fn is_decoration(line: &str) -> bool {
    let is_rule = line.contains("--") || line.contains("==") || !line.contains('-');
    let is_hint = line.trim_start_matches('"').starts_with("sep=");
    is_hint || line.starts_with("```") || is_rule && line.chars().all(|c| " ,;|\"-=+:".contains(c))
}

/// The rows on a line of source code, such as `k = np.array([[1, 2], [3, 4]])` or `[1 2; 3 4]`.
fn bracketed_rows(line: &str) -> Vec<String> {
    const OPEN: [char; 2] = ['[', '{'];
    const CLOSE: [char; 2] = [']', '}'];
    if !line.contains(OPEN) && !line.contains(CLOSE) {
        return vec![line.to_owned()];
    }
    let value = line.split_once('=').map_or(line, |(_, value)| value).trim();
    let value = match value.split_once('(') {
        Some((call, rest)) if call.chars().all(|c| c.is_alphabetic() || c == '.') => rest,
        _ => value,
    };
    // Whatever else stands outside the brackets, such as `/ 16`, stays, and is an error.
    value
        .split([']', '}', ';'])
        .map(|row| row.replace(OPEN, " "))
        .map(|row| row.trim_matches([' ', ',']).to_owned())
        .filter(|row| !matches!(row.as_str(), "" | ")"))
        .collect()
}
