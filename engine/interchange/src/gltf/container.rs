//! The two ways in which glTF's JSON and its binary data make a file.

use std::{borrow::Cow, path::Path};

use base64::prelude::{BASE64_STANDARD, Engine};
use maquette_scene::{FileError, decode_text};
use serde::Deserialize;

use super::schema::{Buffer, Root};

const MAGIC: &[u8; 4] = b"glTF";
const JSON_CHUNK: &[u8; 4] = b"JSON";
const BINARY_CHUNK: &[u8; 4] = b"BIN\0";
const HEADER_BYTES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// JSON, with its data in `data:` URIs.
    Text,
    /// GLB.
    Binary,
}

/// Reads either packing, going by the content. A GLB file may also have a buffer to give.
pub fn unpack(path: &Path, bytes: Vec<u8>) -> Result<(Root, Option<Vec<u8>>), FileError> {
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(&bytes) {
        return Ok((parse(path, &decode_text(bytes))?, None));
    }
    let (json, binary) = chunks(&bytes).map_err(|cause| FileError::new(path, cause))?;
    // The padding should be spaces, but some programs use zeros.
    let root = parse(path, decode_text(json.to_vec()).trim_end_matches('\0'))?;
    Ok((root, binary.map(Vec::from)))
}

/// The bytes of a file whose only buffer is `binary`, or `None` if they are too many for GLB.
pub fn pack(mut root: Root, mut binary: Vec<u8>, packing: Packing) -> Option<Vec<u8>> {
    if !binary.is_empty() {
        root.buffers.push(Buffer {
            byte_length: binary.len(),
            uri: (packing == Packing::Text).then(|| data_uri("application/octet-stream", &binary)),
            ..Buffer::default()
        });
    }
    let has_text_keys = "records have only text for keys";
    if packing == Packing::Text {
        let text = serde_json::to_string_pretty(&root).expect(has_text_keys);
        return Some((text + "\n").into_bytes());
    }
    let mut json = serde_json::to_vec(&root).expect(has_text_keys);
    json.resize(json.len().next_multiple_of(4), b' ');
    binary.resize(binary.len().next_multiple_of(4), 0);
    let mut bytes = [*MAGIC, 2_u32.to_le_bytes(), [0; 4]].concat();
    for (kind, data) in [(JSON_CHUNK, json), (BINARY_CHUNK, binary)] {
        if !data.is_empty() {
            bytes.extend(u32::try_from(data.len()).ok()?.to_le_bytes());
            bytes.extend(kind);
            bytes.extend(data);
        }
    }
    let length = u32::try_from(bytes.len()).ok()?;
    bytes[8..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
    Some(bytes)
}

pub fn data_uri(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// The JSON of a GLB file, and its binary data.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let number = |word: &[u8; 4]| u32::from_le_bytes(*word) as usize;
    let [_, version, length, ..] = bytes.as_chunks().0 else {
        return Err("it is cut short: it ends before its header does".to_owned());
    };
    if number(version) != 2 {
        return Err(other_version(&number(version).to_string()));
    }
    let (length, found) = (number(length), bytes.len());
    if found < length {
        return Err(format!(
            "it is cut short: it has {found} of its {length} bytes"
        ));
    }
    let (mut json, mut binary) = (None, None);
    let mut rest = bytes.get(HEADER_BYTES..length).unwrap_or_default();
    while let [size, kind, ..] = rest.as_chunks().0 {
        let Some((data, after)) = rest[8..].split_at_checked(number(size)) else {
            let start = length - rest.len();
            return Err(format!(
                "it is cut short: the chunk at byte {start} runs past its end"
            ));
        };
        match kind {
            JSON_CHUNK => json = json.or(Some(data)),
            BINARY_CHUNK => binary = binary.or(Some(data)),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or("it has no JSON chunk")?, binary))
}

fn parse(path: &Path, text: &str) -> Result<Root, FileError> {
    /// Every version has this much in common, and little else.
    #[derive(Deserialize)]
    #[serde(expecting = "a glTF file")]
    struct AnyVersion {
        #[serde(default)]
        asset: serde_json::Value,
    }

    let located = |error: serde_json::Error| {
        let message = error.to_string();
        let cause = match message.rsplit_once(" at line ") {
            _ if error.is_eof() => "it is cut short: its JSON ends too soon",
            Some((cause, _)) => cause,
            None => &message,
        };
        FileError::new(path, cause).at(error.line(), Some(error.column().max(1)))
    };
    let text = &*without_non_numbers(text);
    let AnyVersion { asset } = serde_json::from_str(text).map_err(located)?;
    let version = asset["version"].to_string().replace('"', "");
    if asset["version"].is_null() {
        Err(FileError::new(
            path,
            "it is not glTF 2: it has no `asset.version`",
        ))
    } else if version.split('.').next() != Some("2") {
        Err(FileError::new(path, other_version(&version)))
    } else {
        serde_json::from_str(text).map_err(located)
    }
}

/// Replaces the `NaN` and `Infinity` that some programs write, and JSON forbids, with `null`. They
/// turn up in the bounds of accessors and in `extras`, where they do no harm.
fn without_non_numbers(text: &str) -> Cow<'_, str> {
    const WORDS: [&str; 4] = ["-Infinity", "Infinity", "-NaN", "NaN"];
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text.into();
    }
    let (mut json, mut copied) = (String::new(), 0);
    let (mut is_in_string, mut is_escaped) = (false, false);
    for (at, letter) in text.char_indices() {
        is_in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        if !is_in_string
            && at >= copied
            && let Some(word) = WORDS.iter().find(|word| text[at..].starts_with(**word))
        {
            json.extend([&text[copied..at], "null"]);
            copied = at + word.len();
        }
    }
    (json + &text[copied..]).into()
}

fn other_version(version: &str) -> String {
    format!("it is glTF {version}, and only glTF 2 can be read")
}
