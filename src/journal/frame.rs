//! The header, and the frames that follow it. Numbers are little-endian.
//!
//! ```text
//! header   "DYNAGLAS"  version:4  crc:4
//! frame    kind:1  number:4  length:4  payload  crc:4
//! ```
//!
//! Each checksum covers all that precedes it in its line. The numbers show a frame that is missing or repeated.

use std::hint::black_box;
use std::sync::LazyLock;

use crc::{CRC_32_ISO_HDLC, Crc, Table};

use crate::stored::Part;

/// Raised by any release that stores something new: an older one would drop it, or take it for damage.
pub const VERSION: u32 = 1;
const MAGIC: &[u8; 8] = b"DYNAGLAS";
pub const HEADER_BYTES: usize = 16;
const PREFIX_BYTES: usize = 9;
const CRC_BYTES: usize = 4;

/// Gzip's CRC-32. Its table is built on first use, being 16 KB that do not compress.
static CRC: LazyLock<Box<Crc<u32, Table<16>>>> =
    LazyLock::new(|| Box::new(Crc::<u32, Table<16>>::new(black_box(&CRC_32_ISO_HDLC))));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Part(Part),
    Seal,
    Batch,
}

impl Kind {
    /// A kind is stored as its place here, counted from 1.
    const ALL: [Self; 5] =
        [Self::Part(Part::Root), Self::Part(Part::Items), Self::Part(Part::Entries), Self::Seal, Self::Batch];
}

pub struct Frame<'a> {
    pub kind: Kind,
    pub number: u32,
    pub payload: &'a [u8],
}

/// What the front of some bytes holds.
pub enum Front<T> {
    /// A value, and how many bytes it took.
    Whole(T, usize),
    Incomplete,
    Invalid,
}

pub fn write_header(out: &mut Vec<u8>) {
    write_checked(&[MAGIC, &VERSION.to_le_bytes()], out);
}

/// The version.
pub fn read_header(bytes: &[u8]) -> Front<u32> {
    let Some(header) = bytes.get(..HEADER_BYTES) else { return Front::Incomplete };
    match checked(header).and_then(|header| header.strip_prefix(MAGIC)?.try_into().ok()) {
        Some(version) => Front::Whole(u32::from_le_bytes(version), HEADER_BYTES),
        None => Front::Invalid,
    }
}

impl<'a> Frame<'a> {
    pub fn write(&self, out: &mut Vec<u8>) {
        let code = Kind::ALL.iter().take_while(|kind| **kind != self.kind).count() as u8 + 1;
        let length = self.payload.len() as u32;
        write_checked(&[&[code], &self.number.to_le_bytes(), &length.to_le_bytes(), self.payload], out);
    }

    /// Allocates nothing, whatever length the bytes claim.
    pub fn read(bytes: &'a [u8]) -> Front<Self> {
        let Some(&[code, n0, n1, n2, n3, l0, l1, l2, l3]) = bytes.first_chunk() else { return Front::Incomplete };
        let Some(&kind) = Kind::ALL.get(usize::from(code).wrapping_sub(1)) else { return Front::Invalid };
        let total = (u32::from_le_bytes([l0, l1, l2, l3]) as usize).saturating_add(PREFIX_BYTES + CRC_BYTES);
        let Some(frame) = bytes.get(..total) else { return Front::Incomplete };
        let number = u32::from_le_bytes([n0, n1, n2, n3]);
        checked(frame)
            .map_or(Front::Invalid, |body| Front::Whole(Self { kind, number, payload: &body[PREFIX_BYTES..] }, total))
    }
}

fn write_checked(pieces: &[&[u8]], out: &mut Vec<u8>) {
    let start = out.len();
    pieces.iter().for_each(|piece| out.extend_from_slice(piece));
    out.extend_from_slice(&CRC.checksum(&out[start..]).to_le_bytes());
}

/// The bytes before the checksum, if they match it.
fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (body, crc) = bytes.split_last_chunk()?;
    (CRC.checksum(body) == u32::from_le_bytes(*crc)).then_some(body)
}
