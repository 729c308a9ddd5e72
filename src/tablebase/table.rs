//! One table, in memory and as a file.
//!
//! A file is `F960TB`, a version byte, a CRC-32 of the rest, and then in postcard encoding its name
//! and its blocks. Blocks are deflated one by one, so that a probe during a game unpacks little.

use std::io::{Read, Write};
use std::sync::OnceLock;

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::entry::Entry;

const SIGNATURE: &[u8; 7] = b"F960TB\x01";
const BLOCK: usize = 1 << 15;

pub(crate) struct Table {
    blocks: Vec<Block>,
}

struct Block {
    packed: Vec<u8>,
    entries: OnceLock<Vec<u8>>,
}

impl Table {
    fn from_packed(blocks: impl IntoIterator<Item = Vec<u8>>) -> Table {
        Table {
            blocks: blocks
                .into_iter()
                .map(|packed| Block { packed, entries: OnceLock::new() })
                .collect(),
        }
    }

    pub(super) fn new(entries: &[Entry]) -> std::io::Result<Table> {
        let pack = |block: &[Entry]| {
            let mut packer = DeflateEncoder::new(Vec::new(), Compression::new(2));
            packer.write_all(
                &block.iter().map(|entry| entry.0.cast_unsigned()).collect::<Vec<_>>(),
            )?;
            packer.finish()
        };
        entries.chunks(BLOCK).map(pack).collect::<Result<Vec<_>, _>>().map(Table::from_packed)
    }

    /// `name` holds the ending and the rules, so that a file in the wrong place is not believed.
    pub(super) fn to_file(&self, name: &str) -> std::io::Result<Vec<u8>> {
        let blocks: Vec<&[u8]> = self.blocks.iter().map(|block| &block.packed[..]).collect();
        let body = postcard::to_stdvec(&(name, blocks)).map_err(std::io::Error::other)?;
        Ok([SIGNATURE, &crc32fast::hash(&body).to_le_bytes()[..], &body].concat())
    }

    /// `None` if the file is damaged, of another version, or of another table.
    pub(crate) fn from_file(file: &[u8], name: &str, positions: usize) -> Option<Table> {
        let (checksum, body) = file.strip_prefix(SIGNATURE)?.split_first_chunk()?;
        let is_intact = u32::from_le_bytes(*checksum) == crc32fast::hash(body);
        let (found, blocks): (&str, Vec<&[u8]>) =
            is_intact.then(|| postcard::from_bytes(body).ok())??;
        (found == name && blocks.len() == positions.div_ceil(BLOCK))
            .then(|| Table::from_packed(blocks.into_iter().map(Vec::from)))
    }

    pub(crate) fn get(&self, index: usize) -> Option<i8> {
        let block = self.blocks.get(index / BLOCK)?;
        let entries = block.entries.get_or_init(|| {
            let mut entries = Vec::with_capacity(BLOCK);
            DeflateDecoder::new(&block.packed[..])
                .take(BLOCK as u64)
                .read_to_end(&mut entries)
                .map_or(Vec::new(), |_| entries)
        });
        entries.get(index % BLOCK).map(|byte| byte.cast_signed())
    }
}
