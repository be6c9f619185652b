//! Reading from an address, which is a URL or a path, within a limit and with a checksum.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
    time::Duration,
};

use maquette_scene::FileError;
use sha2::{Digest, Sha256};

/// How long a server may take to answer.
const PATIENCE: Duration = Duration::from_secs(30);

/// The length and the SHA-256 sum of what was copied.
pub struct Copied {
    pub size: u64,
    pub sha256: String,
}

pub fn is_url(address: &str) -> bool {
    address.starts_with("http://") || address.starts_with("https://")
}

pub fn open(address: &str) -> Result<Box<dyn Read>, FileError> {
    let place = Path::new(address);
    if !is_url(address) {
        return Ok(Box::new(
            File::open(place).map_err(|error| FileError::io(place, "read it", &error))?,
        ));
    }
    // It fails only if an earlier call has done it.
    #[expect(
        deprecated,
        reason = "it lacks post-quantum key exchange, which guards secrets, and we send none"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let request = ureq::get(address)
        .config()
        .timeout_connect(Some(PATIENCE))
        .timeout_recv_response(Some(PATIENCE));
    let response = request
        .build()
        .call()
        .map_err(|error| FileError::new(place, format!("cannot fetch it: {error}")))?;
    Ok(Box::new(response.into_body().into_reader()))
}

/// Copies all of a reader, and fails once it has given more than `most` bytes. `report` is told how many
/// there have been, and can stop the copy.
pub fn copy(
    mut from: impl Read,
    mut to: impl Write,
    most: u64,
    mut report: impl FnMut(u64) -> io::Result<()>,
) -> io::Result<Copied> {
    let (mut buffer, mut sum, mut size) = (vec![0; 1 << 16], Sha256::new(), 0);
    while let length @ 1.. = from.read(&mut buffer)? {
        size += length as u64;
        if size > most {
            return Err(io::Error::other(format!("it has more than {most} bytes")));
        }
        sum.update(&buffer[..length]);
        to.write_all(&buffer[..length])?;
        report(size)?;
    }
    Ok(Copied {
        size,
        sha256: format!("{:x}", sum.finalize()),
    })
}

/// The length and the sum of a file.
pub fn measure(file: &Path) -> io::Result<Copied> {
    copy(File::open(file)?, io::sink(), u64::MAX, |_| Ok(()))
}
