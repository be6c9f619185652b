//! QUIC: its keys and settings, framed messages, and the transfer of files.

use std::{sync::Arc, time::Duration};

use quinn::{
    ClientConfig, Connection, RecvStream, SendStream, ServerConfig, TransportConfig,
    congestion::BbrConfig,
    crypto::rustls::{QuicClientConfig, QuicServerConfig},
};
use rustls::{
    CertificateError, DigitallySignedStruct, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{CryptoProvider, verify_tls13_signature_with_raw_key},
    pki_types::{
        CertificateDer, PrivatePkcs8KeyDer, ServerName, SubjectPublicKeyInfoDer, UnixTime,
    },
    server::AlwaysResolvesServerRawPublicKeys,
    sign::CertifiedKey,
    version::TLS13,
};
use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    task::{JoinSet, spawn_blocking},
    time::Instant,
};

use crate::{
    SyncError,
    invitation::Secret,
    protocol::{LARGEST_FILE, decode, encode},
    store::{Hash, Store},
};

/// A connection that has been silent for this long counts as lost.
pub const PATIENCE: Duration = Duration::from_secs(8);
const FILES_AT_ONCE: usize = 4;
const SUPPORTED: &str = "the provider has TLS 1.3 with QUIC's ciphers";

/// The settings of a host that has this private key, and the fingerprint of its public one.
pub fn server_config(key: &[u8]) -> Result<(ServerConfig, Secret), rustls::Error> {
    let key = provider()
        .key_provider
        .load_private_key(PrivatePkcs8KeyDer::from(key.to_vec()).into())?;
    let public = key
        .public_key()
        .ok_or(rustls::Error::NoCertificatesPresented)?
        .to_vec();
    let fingerprint = Hash::of(&public).prefix();
    let resolver = AlwaysResolvesServerRawPublicKeys::new(Arc::new(CertifiedKey::new(
        vec![public.into()],
        key,
    )));
    let tls = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])?
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(resolver));
    let mut config =
        ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).expect(SUPPORTED)));
    config.transport_config(transport_config());
    Ok((config, fingerprint))
}

/// The settings of a guest, who trusts the one key that has this fingerprint.
pub fn client_config(fingerprint: Secret) -> ClientConfig {
    let tls = rustls::ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])
        .expect(SUPPORTED)
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(PinnedKey(fingerprint)))
        .with_no_client_auth();
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).expect(SUPPORTED)));
    config.transport_config(transport_config());
    config
}

pub async fn send(stream: &mut SendStream, message: &impl Serialize) -> Result<(), SyncError> {
    stream
        .write_all(&encode(message))
        .await
        .map_err(SyncError::lost)
}

/// The next message and its size. One that is too large is refused before any of it is read.
pub async fn receive<T: DeserializeOwned>(
    stream: &mut RecvStream,
    limit: usize,
) -> Result<(T, usize), SyncError> {
    let mut length = [0; 4];
    stream
        .read_exact(&mut length)
        .await
        .map_err(SyncError::lost)?;
    let (length, mut bytes) = (u32::from_le_bytes(length) as usize, Vec::new());
    if length > limit {
        return Err(SyncError::malformed(format!(
            "it has {length} bytes, and the limit is {limit}"
        )));
    }
    while bytes.len() < length {
        let chunk = stream
            .read_chunk(length - bytes.len(), true)
            .await
            .map_err(SyncError::lost)?;
        bytes.extend_from_slice(
            &chunk
                .ok_or_else(|| SyncError::lost("the other side stopped"))?
                .bytes,
        );
    }
    Ok((decode(&bytes)?, length))
}

/// Answers requests for the session's files, until the connection ends.
pub async fn serve_files(connection: &Connection, store: &Arc<Store>) -> SyncError {
    let mut sending = JoinSet::new();
    loop {
        let (mut out, mut request) = match connection.accept_bi().await {
            Ok(streams) => streams,
            Err(error) => return SyncError::lost(error),
        };
        let store = store.clone();
        while sending.try_join_next().is_some() {}
        sending.spawn(async move {
            let mut hash = Hash([0; 32]);
            request
                .read_exact(&mut hash.0)
                .await
                .ok()
                .filter(|()| store.is_shared(hash))?;
            out.write_all(&spawn_blocking(move || store.get(hash)).await.ok()?.ok()?)
                .await
                .ok()
        });
    }
}

/// Fetches those of some files that the store lacks. `report` is told what share of them is done.
pub async fn fetch_files(
    connection: &Connection,
    store: &Arc<Store>,
    files: &[Hash],
    report: impl Fn(f32),
) -> Result<(), SyncError> {
    let (mut fetching, mut waiting) = (JoinSet::new(), files.iter());
    for done in 0..files.len() {
        report(done as f32 / files.len() as f32);
        for &hash in waiting.by_ref().take(FILES_AT_ONCE - fetching.len()) {
            fetching.spawn(fetch_file(connection.clone(), store.clone(), hash));
        }
        fetching
            .join_next()
            .await
            .expect("one file is left for each round")
            .map_err(SyncError::lost)??;
    }
    Ok(())
}

async fn fetch_file(
    connection: Connection,
    store: Arc<Store>,
    hash: Hash,
) -> Result<(), SyncError> {
    let cache = store.clone();
    if spawn_blocking(move || cache.has(hash))
        .await
        .map_err(SyncError::lost)?
    {
        return Ok(());
    }
    let (mut request, mut reply) = connection.open_bi().await.map_err(SyncError::lost)?;
    request.write_all(&hash.0).await.map_err(SyncError::lost)?;
    drop(request);
    let bytes = reply
        .read_to_end(LARGEST_FILE)
        .await
        .map_err(|error| match error {
            quinn::ReadToEndError::TooLong => {
                SyncError::malformed(format!("a linked file is over {} MB", LARGEST_FILE >> 20))
            }
            other => SyncError::lost(other),
        })?;
    let keep = move || match Hash::of(&bytes) == hash {
        true => Ok(store.receive(&bytes).map(drop)?),
        false => Err(SyncError::malformed(
            "a linked file is not what was asked for",
        )),
    };
    spawn_blocking(keep).await.map_err(SyncError::lost)?
}

/// Allows so much each second, and a second's worth at once.
pub struct RateLimit {
    per_second: f64,
    /// When all that has been spent so far will have been earned.
    paid_until: Instant,
}

impl RateLimit {
    pub fn new(per_second: f64) -> Self {
        Self {
            per_second,
            paid_until: Instant::now(),
        }
    }

    /// Spends an amount, and waits for as long as that is beyond the limit.
    pub async fn spend(&mut self, amount: usize) {
        self.charge(amount);
        if self.is_exceeded() {
            tokio::time::sleep_until(self.paid_until - Duration::from_secs(1)).await;
        }
    }

    /// Spends one, unless that is beyond the limit.
    pub fn try_spend(&mut self) -> bool {
        let is_allowed = !self.is_exceeded();
        self.charge(usize::from(is_allowed));
        is_allowed
    }

    fn charge(&mut self, amount: usize) {
        self.paid_until = self.paid_until.max(Instant::now())
            + Duration::from_secs_f64(amount as f64 / self.per_second);
    }

    fn is_exceeded(&self) -> bool {
        self.paid_until > Instant::now() + Duration::from_secs(1)
    }
}

fn transport_config() -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .max_idle_timeout(PATIENCE.try_into().ok())
        .initial_rtt(Duration::from_millis(100))
        .max_concurrent_bidi_streams((FILES_AT_ONCE as u32 + 1).into())
        .max_concurrent_uni_streams(0_u32.into())
        // Speech that has waited is of no use.
        .datagram_send_buffer_size(8 << 10)
        // The usual controller takes every lost packet for congestion, and crawls on a lossy link.
        .congestion_controller_factory(Arc::new(BbrConfig::default()));
    Arc::new(config)
}

fn provider() -> Arc<CryptoProvider> {
    #[expect(
        deprecated,
        reason = "it lacks post-quantum key exchange, as the manual says, and builds far sooner than the provider that has it"
    )]
    Arc::new(rustls::crypto::ring::default_provider())
}

/// Trusts one raw public key, and no authority.
#[derive(Debug)]
struct PinnedKey(Secret);

impl ServerCertVerifier for PinnedKey {
    fn verify_server_cert(
        &self,
        key: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match Hash::of(key).prefix() == self.0 {
            true => Ok(ServerCertVerified::assertion()),
            false => Err(CertificateError::UnknownIssuer.into()),
        }
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        key: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature_with_raw_key(
            message,
            &SubjectPublicKeyInfoDer::from(&key[..]),
            signature,
            &provider().signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }

    fn requires_raw_public_keys(&self) -> bool {
        true
    }
}
