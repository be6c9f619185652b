//! The CRDT: a map of text registers, in which one of two concurrent writes wins, and texts, in which
//! both do. This is the only file that names Yrs.

use std::{
    mem,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, PoisonError},
};

use maquette_scene::Splice;
use yrs::{
    Any, ClientID, Doc, GetString, Map, MapRef, Observable, OffsetKind, Options, Out, ReadTxn,
    StateVector, Text, TextRef, Transact, TransactionMut, Update, WriteTxn,
    encoding::read::{Cursor, Error, Read},
    updates::{decoder::Decode, encoder::Encode},
};

use crate::{SyncError, store::Hash};

/// Yrs numbers its writers with 53 bits.
const WRITER_MASK: u64 = (1 << 53) - 1;

pub struct Registers {
    doc: Doc,
    map: MapRef,
    changed: Changed,
}

/// The keys whose values, or whose texts, have changed since they were last taken.
#[derive(Clone, Default)]
struct Changed(Arc<Mutex<Vec<Arc<str>>>>);

/// One transaction of local writes.
pub struct Writer<'a> {
    transaction: TransactionMut<'a>,
    map: &'a MapRef,
}

/// Names a text. It follows from the text's first content, so two people who start the same text at the
/// same time start only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextId(pub u64);

impl Registers {
    /// `writer` must differ from that of every other copy that writes.
    pub fn new(writer: u64) -> Self {
        let doc = new_doc(writer);
        let (map, changed) = (doc.get_or_insert_map("m"), Changed::default());
        let noted = changed.clone();
        map.observe("changes", move |transaction, event| {
            noted.add(event.keys(transaction).keys().cloned())
        });
        Self { doc, map, changed }
    }

    /// Takes in another copy's update. After an error these registers must not be used again.
    pub fn apply(&mut self, update: &[u8]) -> Result<(), SyncError> {
        check_update(update, &self.doc.transact().state_vector()).map_err(SyncError::malformed)?;
        let is_whole = catch_unwind(AssertUnwindSafe(|| {
            let mut transaction = self.doc.transact_mut();
            Update::decode_v1(update).is_ok_and(|update| transaction.apply_update(update).is_ok())
                && !transaction.has_missing_updates()
        }));
        (is_whole.unwrap_or(false).then_some(()))
            .ok_or_else(|| SyncError::malformed("it does not follow from the edits before it"))
    }

    /// Says which updates this copy has.
    pub fn version(&self) -> Vec<u8> {
        self.doc.transact().state_vector().encode_v1()
    }

    /// An update with all that a copy at some [version](Self::version) lacks.
    pub fn since(&self, version: &[u8]) -> Result<Vec<u8>, SyncError> {
        let read = || {
            let (mut cursor, mut clocks) = (Cursor::new(version), StateVector::default());
            for _ in 0..read_count(&mut cursor)? {
                clocks.set_max(read_writer(&mut cursor)?, read_count(&mut cursor)?);
            }
            Ok::<_, Error>(clocks)
        };
        Ok(self
            .doc
            .transact()
            .encode_state_as_update_v1(&read().map_err(SyncError::malformed)?))
    }

    /// An update with everything.
    pub fn all(&self) -> Vec<u8> {
        self.doc
            .transact()
            .encode_state_as_update_v1(&StateVector::default())
    }

    pub fn get(&self, key: &str) -> Option<Arc<str>> {
        match self.map.get(&self.doc.transact(), key)? {
            Out::Any(Any::String(text)) => Some(text),
            _ => None,
        }
    }

    /// The bytes of a text. From now on, a change to it counts as one of `key`.
    pub fn text(&self, id: TextId, key: &str) -> Vec<u8> {
        let text = self.doc.get_or_insert_text(id.name());
        let (noted, changed_key) = (self.changed.clone(), Arc::<str>::from(key));
        text.observe(key, move |_, _| noted.add([changed_key.clone()]));
        bytes_of(&text, &self.doc.transact())
    }

    /// Makes some writes, and returns their update unless they changed nothing.
    pub fn write(&mut self, write: impl FnOnce(&mut Writer)) -> Option<Vec<u8>> {
        let mut writer = Writer {
            transaction: self.doc.transact_mut(),
            map: &self.map,
        };
        write(&mut writer);
        writer
            .transaction
            .has_changes()
            .then(|| writer.transaction.encode_update_v1())
    }

    pub fn take_changed(&mut self) -> Vec<Arc<str>> {
        mem::take(
            &mut self
                .changed
                .0
                .lock()
                .unwrap_or_else(PoisonError::into_inner),
        )
    }
}

impl Writer<'_> {
    pub fn set(&mut self, key: &str, value: Option<&str>) {
        match value {
            Some(value) => _ = self.map.insert(&mut self.transaction, key, value),
            None => _ = self.map.remove(&mut self.transaction, key),
        }
    }

    /// Starts a text with its first content, unless somebody has already.
    pub fn start_text(&mut self, id: TextId, content: &[u8]) {
        // Everyone who starts it does so as the same writer, so their updates are one and the same.
        let starter = new_doc(id.0);
        let text = starter.get_or_insert_text(id.name());
        let mut transaction = starter.transact_mut();
        text.insert(&mut transaction, 0, &letters_of(content));
        let update =
            Update::decode_v1(&transaction.encode_update_v1()).expect("it was just encoded");
        _ = self.transaction.apply_update(update);
    }

    /// Makes the least changes that give a text this content.
    pub fn set_text(&mut self, id: TextId, content: &[u8]) {
        let (text, transaction) = (
            self.transaction.get_or_insert_text(id.name()),
            &mut self.transaction,
        );
        let old = bytes_of(&text, transaction);
        for words in Splice::between(&old, content).into_iter().rev() {
            let Splice { range, bytes } = words.trimmed(&old);
            text.remove_range(transaction, range.start as u32, range.len() as u32);
            text.insert(transaction, range.start as u32, &letters_of(bytes));
        }
    }
}

impl TextId {
    pub fn of(name: &str, first_content: &[u8]) -> Self {
        let hash = Hash::of(&[name.as_bytes(), b"\0", first_content].concat());
        Self(u64::from_le_bytes(hash.prefix()) & WRITER_MASK)
    }

    fn name(self) -> String {
        format!("t{:x}", self.0)
    }
}

impl Changed {
    fn add(&self, keys: impl IntoIterator<Item = Arc<str>>) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(keys);
    }
}

fn new_doc(writer: u64) -> Doc {
    Doc::with_options(Options {
        offset_kind: OffsetKind::Utf16,
        cleanup_formatting: false,
        ..Options::with_client_id(ClientID::new(writer & WRITER_MASK))
    })
}

/// Each byte is held as the letter of that number, so a text keeps whatever encoding it has.
fn letters_of(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn bytes_of(text: &TextRef, transaction: &impl ReadTxn) -> Vec<u8> {
    text.get_string(transaction)
        .chars()
        .map(|letter| letter as u8)
        .collect()
}

/// Walks an update, and refuses all that we never write. Yrs would take nested values, and follow them
/// until the stack overflows.
fn check_update(update: &[u8], known: &StateVector) -> Result<(), Error> {
    const HAS_LEFT: u8 = 0x80;
    const HAS_RIGHT: u8 = 0x40;
    const HAS_KEY: u8 = 0x20;
    const DELETED: u8 = 1;
    const LETTERS: u8 = 4;
    const VALUES: u8 = 8;
    const STRING_VALUE: u8 = 119;
    let require = |holds: bool| holds.then_some(()).ok_or(Error::UnexpectedValue);
    let cursor = &mut Cursor::new(update);
    let mut writers = Vec::new();
    for _ in 0..read_count(cursor)? {
        let (items, writer, mut clock) = (
            read_count(cursor)?,
            read_writer(cursor)?,
            read_count(cursor)?,
        );
        require(
            items > 0
                && clock <= known.get(&writer)
                && writers.last().is_none_or(|&last| writer < last),
        )?;
        writers.push(writer);
        for _ in 0..items {
            let info = cursor.read_u8()?;
            for _ in 0..(info & (HAS_LEFT | HAS_RIGHT)).count_ones() {
                let neighbour = (read_writer(cursor)?, read_count(cursor)?);
                require(neighbour.0 != writer || neighbour.1 < clock)?;
            }
            if info & (HAS_LEFT | HAS_RIGHT) == 0 {
                let (is_in_a_root, is_in_the_map) =
                    (read_count(cursor)? == 1, cursor.read_string()? == "m");
                require(is_in_a_root && is_in_the_map == (info & HAS_KEY != 0))?;
                if is_in_the_map {
                    cursor.read_string()?;
                }
            }
            let length = match info & !(HAS_LEFT | HAS_RIGHT | HAS_KEY) {
                DELETED => read_count(cursor)?,
                LETTERS if info & HAS_KEY == 0 => {
                    let letters = cursor.read_string()?;
                    require(letters.chars().all(|letter| u8::try_from(letter).is_ok()))?;
                    letters.chars().count() as u32
                }
                VALUES if info & HAS_KEY != 0 => {
                    let count = read_count(cursor)?;
                    for _ in 0..count {
                        require(cursor.read_u8()? == STRING_VALUE)?;
                        cursor.read_string()?;
                    }
                    count
                }
                _ => 0,
            };
            clock += length;
            require(length > 0 && clock <= MOST_WRITES)?;
        }
    }
    for _ in 0..read_count(cursor)? {
        read_writer(cursor)?;
        let mut end = 0;
        for _ in 0..read_count(cursor)? {
            let (start, length) = (read_count(cursor)?, read_count(cursor)?);
            require(start >= end && length > 0)?;
            end = start + length;
        }
    }
    require(!cursor.has_content())
}

/// No number in an update is larger, so that the sum of two cannot overflow.
const MOST_WRITES: u32 = 1 << 30;

fn read_count(cursor: &mut Cursor) -> Result<u32, Error> {
    Ok(read_number(cursor, MOST_WRITES.into())? as u32)
}

fn read_writer(cursor: &mut Cursor) -> Result<ClientID, Error> {
    read_number(cursor, WRITER_MASK).map(ClientID::new)
}

fn read_number(cursor: &mut Cursor, largest: u64) -> Result<u64, Error> {
    let (number, rest) = postcard::take_from_bytes::<u64>(&cursor.buf[cursor.next..])
        .map_err(|_| Error::UnexpectedValue)?;
    cursor.next = cursor.buf.len() - rest.len();
    (number <= largest)
        .then_some(number)
        .ok_or(Error::UnexpectedValue)
}
