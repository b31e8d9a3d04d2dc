//! The records and strings of Excel 97's binary format ([MS-XLS] 2.1.4 and 2.5.293).

use super::unreadable;

const CONTINUE: u16 = 0x003c;

/// A record, which is read from its start. A long one goes on in `Continue` records.
pub(super) struct Record<'a> {
    pub kind: u16,
    /// What is left of the present part.
    data: &'a [u8],
    /// The stream after that part.
    rest: &'a [u8],
}

/// The records of a stream, up to its end or to one that is cut short.
pub(super) fn records(mut stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let record = Record::first(stream)?;
        stream = record.rest;
        Some(record)
    })
}

impl<'a> Record<'a> {
    fn first(stream: &'a [u8]) -> Option<Self> {
        let (&[a, b, c, d], body) = stream.split_first_chunk()?;
        let (data, rest) = body.split_at_checked(u16::from_le_bytes([c, d]).into())?;
        Some(Self { kind: u16::from_le_bytes([a, b]), data, rest })
    }

    /// How many bytes are left in the present part.
    pub fn remaining(&self) -> usize {
        self.data.len()
    }

    fn go_on(&mut self) -> Result<(), String> {
        let next = Self::first(self.rest).filter(|next| next.kind == CONTINUE);
        let next = next.ok_or_else(|| unreadable("a record is cut short"))?;
        (self.data, self.rest) = (next.data, next.rest);
        Ok(())
    }

    pub fn byte(&mut self) -> Result<u8, String> {
        loop {
            match self.data.split_off_first() {
                Some(&byte) => return Ok(byte),
                None => self.go_on()?,
            }
        }
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let mut bytes = [0; N];
        for byte in &mut bytes {
            *byte = self.byte()?;
        }
        Ok(bytes)
    }

    pub fn short(&mut self) -> Result<u16, String> {
        self.bytes().map(u16::from_le_bytes)
    }

    pub fn long(&mut self) -> Result<u32, String> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// A string that starts with its length in two bytes.
    pub fn string(&mut self) -> Result<String, String> {
        let length = self.short()?;
        self.characters(length.into())
    }

    /// A string after its length. Each part says anew whether its characters take one byte or two.
    pub fn characters(&mut self, length: usize) -> Result<String, String> {
        let (is_wide, has_phonetics, has_fonts) = (1, 4, 8);
        let mut flags = self.byte()?;
        let fonts = if flags & has_fonts == 0 { 0 } else { u64::from(self.short()?) * 4 };
        let phonetics = if flags & has_phonetics == 0 { 0 } else { u64::from(self.long()?) };
        let mut units = Vec::new();
        while units.len() < length {
            if self.data.is_empty() {
                flags = self.byte()?;
            } else {
                units.push(if flags & is_wide == 0 { self.byte()?.into() } else { self.short()? });
            }
        }
        (0..fonts + phonetics).try_for_each(|_| self.byte().map(drop))?;
        Ok(String::from_utf16_lossy(&units))
    }
}

/// A number in 30 bits: an integer or the top of a double, which may count hundredths.
pub(super) fn packed_number(bits: u32) -> f64 {
    let number = if bits & 2 == 0 { f64::from_bits(u64::from(bits & !3) << 32) } else { f64::from(bits as i32 >> 2) };
    if bits & 1 == 0 { number } else { number / 100.0 }
}
