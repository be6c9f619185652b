//! Listening for the user's other programs on this computer.
//!
//! A listener leaves its port and a random secret in a *card*, a file that only the user can read.
//! A caller's first line must be that secret.

use std::{
    fs,
    io::{self, Read},
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};

/// How long a caller may take to give the secret.
const PATIENCE: Duration = Duration::from_secs(5);

/// What a card says, in JSON.
#[derive(Serialize, Deserialize)]
pub struct Card<T = ()> {
    pub port: u16,
    pub secret: String,
    /// Whatever else callers need to know.
    #[serde(flatten)]
    pub details: T,
}

/// Takes callers until it is dropped.
pub struct Listener {
    port: u16,
    file: PathBuf,
    card: Vec<u8>,
    is_open: Arc<AtomicBool>,
}

impl Listener {
    /// Writes a card, and passes each caller that knows its secret to `serve`, on another thread.
    /// The stream that it gets still has a timeout for reading.
    pub fn start(
        file: &Path,
        details: impl Serialize,
        serve: impl Fn(TcpStream) + Send + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let (port, secret) = (listener.local_addr()?.port(), new_secret()?);
        let password = format!("{secret}\n");
        let card = serde_json::to_vec(&Card {
            port,
            secret,
            details,
        })?;

        let folder = file.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        // A temporary file can be read only by its owner, and keeps that under its new name.
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        fs::write(&draft, &card)?;
        draft.persist(file)?;

        let is_open = Arc::new(AtomicBool::new(true));
        let own = Self {
            port,
            file: file.to_owned(),
            card,
            is_open: is_open.clone(),
        };
        thread::spawn(move || {
            let callers = listener
                .incoming()
                .flatten()
                .take_while(|_| is_open.load(Ordering::SeqCst));
            callers
                .filter(|stream| says(stream, &password))
                .for_each(serve);
        });
        Ok(own)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_open.store(false, Ordering::SeqCst);
        // The listener's thread notices only when it has a caller.
        _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
        // Another window may have taken over since.
        if fs::read(&self.file).is_ok_and(|card| card == self.card) {
            _ = fs::remove_file(&self.file);
        }
    }
}

/// Text that nobody can guess.
pub fn new_secret() -> io::Result<String> {
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(secret)))
}

fn says(mut stream: &TcpStream, password: &str) -> bool {
    let mut given = vec![0; password.len()];
    let read = stream
        .set_read_timeout(Some(PATIENCE))
        .and_then(|()| stream.read_exact(&mut given));
    read.is_ok() && given == password.as_bytes()
}
