//! The postfix syntax of page contents and character maps.
//!
//! `lopdf` parses a whole stream into memory, and silently ends at the first token that it does
//! not know. This reads one operation at a time, and steps over rubbish.

/// The items of an array or a dictionary are operands like any other, between `Open` and `Close`.
pub(super) enum Operand<'a> {
    Number(f64),
    Name(Vec<u8>),
    Text(Vec<u8>),
    Open,
    Close,
    Keyword(&'a [u8]),
}

pub(super) struct Operations<'a>(pub(super) &'a [u8]);

/// Enough for a character map that lists every two-byte code in one section.
const OPERAND_LIMIT: usize = 1 << 18;

impl<'a> Iterator for Operations<'a> {
    type Item = (&'a [u8], Vec<Operand<'a>>);

    fn next(&mut self) -> Option<Self::Item> {
        let mut operands = Vec::new();
        loop {
            match self.token()? {
                Operand::Keyword(b"true" | b"false" | b"null") => {}
                Operand::Keyword(operator) => {
                    if operator == b"ID" {
                        self.skip_inline_image();
                    }
                    return Some((operator, operands));
                }
                operand if operands.len() < OPERAND_LIMIT => operands.push(operand),
                _ => {}
            }
        }
    }
}

impl<'a> Operations<'a> {
    fn token(&mut self) -> Option<Operand<'a>> {
        loop {
            let start = self.0;
            return Some(match self.byte()? {
                b'%' => {
                    self.take_while(|byte| !matches!(byte, b'\r' | b'\n'));
                    continue;
                }
                b'(' => Operand::Text(self.literal()),
                b'[' => Operand::Open,
                b']' => Operand::Close,
                b'<' if self.eat(b'<') => Operand::Open,
                b'>' if self.eat(b'>') => Operand::Close,
                b'<' => {
                    let digits = self.take_while(|byte| byte != b'>');
                    self.eat(b'>');
                    Operand::Text(from_hex(digits))
                }
                b'/' => Operand::Name(unescape_name(self.take_while(is_regular))),
                byte if is_regular(byte) => {
                    let word = &start[..=self.take_while(is_regular).len()];
                    if matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.') {
                        let number = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
                        Operand::Number(number.unwrap_or(0.0))
                    } else {
                        Operand::Keyword(word)
                    }
                }
                _ => continue,
            });
        }
    }

    fn literal(&mut self) -> Vec<u8> {
        let (mut text, mut depth) = (Vec::new(), 0_usize);
        while let Some(byte) = self.byte() {
            match byte {
                b'\\' => {
                    text.extend(self.escape());
                    continue;
                }
                b')' if depth == 0 => break,
                b')' => depth -= 1,
                b'(' => depth += 1,
                _ => {}
            }
            text.push(byte);
        }
        text
    }

    fn escape(&mut self) -> Option<u8> {
        let octal = self
            .0
            .iter()
            .take(3)
            .take_while(|byte| matches!(byte, b'0'..=b'7'))
            .count();
        if octal > 0 {
            let digits = self.0.split_off(..octal)?;
            return Some(
                digits
                    .iter()
                    .fold(0, |value, digit| value << 3 | (digit - b'0')),
            );
        }
        match self.byte()? {
            b'n' => Some(b'\n'),
            b'r' => Some(b'\r'),
            b't' => Some(b'\t'),
            b'b' => Some(0x08),
            b'f' => Some(0x0C),
            b'\r' => {
                self.eat(b'\n');
                None
            }
            b'\n' => None,
            other => Some(other),
        }
    }

    fn skip_inline_image(&mut self) {
        let end = self.0.windows(4).position(|window| {
            matches!(window, [before, b'E', b'I', after]
                if (before.is_ascii_whitespace() || *before == b'>') && after.is_ascii_whitespace())
        });
        self.0 = end.map_or(&[], |end| &self.0[end + 3..]);
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.0.first() == Some(&byte) && self.byte().is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let length = self
            .0
            .iter()
            .position(|&byte| !wanted(byte))
            .unwrap_or(self.0.len());
        self.0.split_off(..length).unwrap_or_default()
    }
}

fn is_regular(byte: u8) -> bool {
    !matches!(
        byte,
        0..=b' ' | b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'/' | b'%'
    )
}

pub(super) fn from_hex(digits: &[u8]) -> Vec<u8> {
    let digits: Vec<u32> = digits
        .iter()
        .filter_map(|&digit| char::from(digit).to_digit(16))
        .collect();
    digits
        .chunks(2)
        .map(|pair| (pair[0] << 4 | pair.get(1).unwrap_or(&0)) as u8)
        .collect()
}

fn unescape_name(name: &[u8]) -> Vec<u8> {
    let mut parts = name.split(|&byte| byte == b'#');
    let mut plain = parts.next().unwrap_or_default().to_vec();
    for part in parts {
        let (code, rest) = part.split_at(part.len().min(2));
        plain.extend(from_hex(code));
        plain.extend(rest);
    }
    plain
}
