//! Fetching the model.

use std::{
    error::Error,
    fs,
    io::{Read, Write},
    path::Path,
    time::Duration,
};

use maquette_scene::{FileError, Progress};
use sha2::{Digest, Sha256};
use ureq::{
    Agent,
    tls::{PemItem, RootCerts, TlsConfig, parse_pem},
};

use crate::{FILES, MODEL, download_size};

/// How long the hub may take to answer.
const PATIENCE: Duration = Duration::from_secs(60);

/// Fetches from a [hub](crate::hub) the files of the model that a folder lacks. A file gets its name
/// only once it is whole and has the right sum.
pub fn download(hub: &str, folder: &Path, progress: &Progress) -> Result<(), FileError> {
    fs::create_dir_all(folder)
        .map_err(|error| FileError::io(folder, "make this folder", &error))?;
    let (agent, mut done) = (agent(), 0);
    for (name, size, sum) in FILES {
        let (address, file) = (
            format!("{hub}/{MODEL}/resolve/main/{name}"),
            folder.join(name),
        );
        let fetch = || -> Result<(), Box<dyn Error>> {
            let mut body = agent
                .get(&address)
                .call()?
                .into_body()
                .into_reader()
                .take(size + 1);
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            let (mut buffer, mut hasher, mut copied) = (vec![0; 1 << 16], Sha256::new(), done);
            while let length @ 1.. = body.read(&mut buffer)? {
                hasher.update(&buffer[..length]);
                draft.write_all(&buffer[..length])?;
                copied += length as u64;
                progress.report(copied as f32 / download_size() as f32)?;
            }
            if format!("{:x}", hasher.finalize()) != sum {
                return Err("it is not the file that was expected".into());
            }
            draft.as_file().sync_all()?;
            Ok(draft.persist(&file).map(drop)?)
        };
        if !file.is_file() {
            fetch().map_err(|cause| {
                FileError::new(Path::new(&address), format!("cannot download it: {cause}"))
            })?;
        }
        done += size;
    }
    Ok(())
}

/// A client that trusts the certificates in `SSL_CERT_FILE`, as the hub's own tools do, or else the usual ones.
fn agent() -> Agent {
    // It fails only if an earlier call has done it.
    #[expect(
        deprecated,
        reason = "it lacks post-quantum key exchange, which guards secrets, and we send none"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let bundle = std::env::var_os("SSL_CERT_FILE").and_then(|file| fs::read(file).ok());
    let roots = bundle.map_or(RootCerts::WebPki, |pem| {
        RootCerts::from(parse_pem(&pem).filter_map(|item| match item {
            Ok(PemItem::Certificate(certificate)) => Some(certificate),
            _ => None,
        }))
    });
    let config = Agent::config_builder().tls_config(TlsConfig::builder().root_certs(roots).build());
    config
        .timeout_connect(Some(PATIENCE))
        .timeout_recv_response(Some(PATIENCE))
        .build()
        .into()
}

#[cfg(test)]
mod tests {
    use std::{
        io::{BufRead, BufReader},
        net::TcpListener,
        thread,
    };

    use super::*;

    #[test]
    fn a_file_with_the_wrong_sum_is_not_kept() {
        let (hub, folder) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            tempfile::tempdir().unwrap(),
        );
        let address = format!("http://{}", hub.local_addr().unwrap());
        thread::spawn(move || {
            let (mut stream, _) = hub.accept().unwrap();
            BufReader::new(&stream)
                .lines()
                .find(|line| line.as_ref().unwrap().is_empty());
            stream
                .write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}")
                .unwrap();
        });
        let error = download(&address, folder.path(), &Progress::default()).unwrap_err();
        assert!(
            error
                .to_string()
                .contains("config.json: cannot download it: it is not the file"),
            "{error}"
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
