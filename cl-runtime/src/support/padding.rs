//! The compile error for a struct with hidden padding.

/// The cure for a struct's padding, formatted without `format!`, which constants do not have.
pub struct Padding {
    bytes: [u8; 1024],
    len: usize,
}

impl Padding {
    /// Each field is a name, an offset and a size.
    pub const fn of(name: &str, size: usize, fields: &[(&str, usize, usize)]) -> Self {
        let mut message = Self {
            bytes: [0; 1024],
            len: 0,
        };
        let (mut index, mut gaps) = (0, 0);
        while index < fields.len() {
            let (field, offset, field_size) = fields[index];
            index += 1;
            let next = if index < fields.len() {
                fields[index].1
            } else {
                size
            };
            let gap = next - offset - field_size;
            if gap > 0 {
                if gaps == 0 {
                    message
                        .text("`")
                        .text(name)
                        .text("` has hidden padding: add ");
                } else {
                    message.text(", and ");
                }
                message
                    .text("`_pad")
                    .number(gaps)
                    .text(": [u8; ")
                    .number(gap);
                message.text("]` after `").text(field).text("`");
                gaps += 1;
            }
        }
        message
    }

    /// `None` if the fields fill the struct.
    pub const fn cure(&self) -> Option<&str> {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            _ if self.len == 0 => None,
            Ok(cure) => Some(cure),
            Err(_) => Some("this struct has hidden padding: fill the gaps with `[u8; N]` fields"),
        }
    }

    /// What does not fit is cut off.
    const fn byte(&mut self, byte: u8) {
        if self.len < self.bytes.len() {
            self.bytes[self.len] = byte;
            self.len += 1;
        }
    }

    const fn text(&mut self, text: &str) -> &mut Self {
        let mut rest = text.as_bytes();
        while let [byte, tail @ ..] = rest {
            self.byte(*byte);
            rest = tail;
        }
        self
    }

    const fn number(&mut self, number: usize) -> &mut Self {
        if number >= 10 {
            self.number(number / 10);
        }
        self.byte(b'0' + (number % 10) as u8);
        self
    }
}
