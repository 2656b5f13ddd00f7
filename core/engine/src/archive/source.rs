//! Where a network's bytes are. A file is read a tensor at a time, so that it is never all in memory.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

/// The bytes of a TorchScript file.
#[derive(Debug)]
pub enum Source {
    /// Part of the program. Its embedding tables are used where they lie.
    Embedded(&'static [u8]),
    /// An open file.
    File(File),
}

pub trait ReadAndSeek: Read + Seek {}
impl<T: Read + Seek> ReadAndSeek for T {}

impl Source {
    /// A reader at the start. All readers of a file share one position.
    pub fn reader(&self) -> io::Result<Box<dyn ReadAndSeek + '_>> {
        let mut reader: Box<dyn ReadAndSeek> = match self {
            Self::Embedded(bytes) => Box::new(Cursor::new(bytes)),
            Self::File(file) => Box::new(file),
        };
        reader.rewind()?;
        Ok(reader)
    }

    /// How many bytes there are.
    pub fn size(&self) -> io::Result<u64> {
        self.reader()?.seek(SeekFrom::End(0))
    }

    /// All of the bytes.
    pub fn bytes(&self) -> io::Result<Cow<'static, [u8]>> {
        self.part(0..self.size()?)
    }

    /// `range` must lie within the source.
    pub(super) fn part(&self, range: Range<u64>) -> io::Result<Cow<'static, [u8]>> {
        if let Self::Embedded(bytes) = *self {
            return Ok(bytes[range.start as usize..range.end as usize].into());
        }
        let (mut reader, mut bytes) = (self.reader()?, vec![0; (range.end - range.start) as usize]);
        reader.seek(SeekFrom::Start(range.start))?;
        reader.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
