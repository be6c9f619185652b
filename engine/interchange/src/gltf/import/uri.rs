//! What the URI of a buffer or an image stands for.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

pub enum Source {
    Bytes(Vec<u8>),
    File(PathBuf),
}

impl Source {
    /// `model` is the file that holds the URI. Nothing is ever fetched from a network.
    pub fn of(model: &Path, uri: &str) -> Result<Self, String> {
        // One letter before a colon is a Windows drive.
        let is_scheme = |word: &str| {
            let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || letter == '+';
            word.len() > 1 && word.chars().all(is_allowed)
        };
        let scheme = uri.split_once(':').filter(|&(word, _)| is_scheme(word));
        if let Some((_, rest)) = scheme.filter(|(word, _)| word.eq_ignore_ascii_case("data")) {
            return decode_data(rest).map(Self::Bytes);
        }
        let link = String::from_utf8_lossy(&percent_decoded(uri)).replace('\\', "/");
        if scheme.is_some() || link.starts_with("//") {
            return Err(format!(
                "“{uri}” is a remote address, and only files are read: \
                 put a copy beside the model and refer to it by its name"
            ));
        }
        // Some programs write a name as it is, percent signs and all.
        let [decoded, literal] = [&link, uri].map(|link| maquette_scene::resolve_link(model, link));
        let is_literal = !decoded.exists() && literal.exists();
        Ok(Self::File(if is_literal { literal } else { decoded }))
    }
}

fn decode_data(uri: &str) -> Result<Vec<u8>, String> {
    let (header, data) = uri.split_once(',').ok_or("its data URI has no data")?;
    if !header.ends_with(";base64") {
        return Ok(percent_decoded(data));
    }
    (BASE64_STANDARD_NO_PAD.decode(data.trim_end_matches('=')))
        .map_err(|_| "its data URI is not valid base64".to_owned())
}

fn percent_decoded(text: &str) -> Vec<u8> {
    let digit = |letter: &u8| char::from(*letter).to_digit(16);
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    while let Some((&first, after)) = rest.split_first() {
        if let (b'%', [high, low, after @ ..]) = (first, after)
            && let Some((high, low)) = digit(high).zip(digit(low))
        {
            bytes.push((high * 16 + low) as u8);
            rest = after;
        } else {
            bytes.push(first);
            rest = after;
        }
    }
    bytes
}
