//! NumPy's `.npz`: a zip archive of `.npy` files.

use std::io::{Read, Write};

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};

use super::array::Array;
use super::error::ReadError;
use super::limits::MAX_FILE_BYTES;
use super::npy;
use super::unpack::unpack;

const MAX_ARRAYS: usize = 64;

fn damaged(error: impl ToString) -> ReadError {
    ReadError::Damaged(error.to_string())
}

/// Each entry's name and array. An entry that holds something else, such as text, comes with the reason.
pub type Entries = Vec<(String, Result<Array, ReadError>)>;

pub fn read(bytes: &[u8]) -> Result<Entries, ReadError> {
    if !bytes.starts_with(b"PK") {
        return Err(ReadError::Unsupported("the file is not a .npz archive, as numpy.savez writes".into()));
    }
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let mut room = MAX_FILE_BYTES;
    let mut arrays = Vec::new();
    for record in archive.entries() {
        if arrays.len() == MAX_ARRAYS {
            return Err(ReadError::Unsupported(format!("the archive has more than {MAX_ARRAYS} entries")));
        }
        let record = record.map_err(damaged)?;
        let entry = archive.get_entry(record.wayfinder()).map_err(damaged)?;
        let open = || {
            let contents: Box<dyn Read> = match record.compression_method() {
                CompressionMethod::STORE => Box::new(entry.data()),
                _ => Box::new(DeflateDecoder::new(entry.data())),
            };
            entry.verifying_reader(contents)
        };
        let file = unpack(open, room)?;
        room -= file.len();
        let name = String::from_utf8_lossy(record.file_path().as_bytes());
        arrays.push((name.trim_end_matches(".npy").to_string(), npy::read(&file)));
    }
    Ok(arrays)
}

pub fn write(arrays: &[(String, Array)]) -> Result<Vec<u8>, rawzip::Error> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (name, array) in arrays {
        let name = format!("{name}.npy");
        let (mut entry, config) = archive.new_file(name.as_str()).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(&npy::write(array))?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()
}
