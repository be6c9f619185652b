//! The socket to Blender. Its two threads also convert the meshes and the pictures, so that the
//! editor's own thread never waits for a large one.

use std::{
    collections::BTreeMap,
    io::{self, BufReader, Read, Write},
    net::{Shutdown, TcpStream},
    path::Path,
    sync::{Arc, mpsc},
    thread,
};

use maquette_geom::Bitmap;
use maquette_scene::{Address, Linked, embed_image, load_image, read_bytes, sample_name};

use crate::{
    materials::Pictures,
    polygons,
    protocol::{
        self, Attachments, FromBlender, MeshRecord, PictureRecord, ToBlender, Welcome, invalid,
    },
    shape::{Digests, Shape},
    triangles,
};

pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// It closes when it is dropped.
pub struct Connection {
    stream: TcpStream,
    outgoing: mpsc::Sender<Outgoing>,
    incoming: mpsc::Receiver<io::Result<Incoming>>,
}

/// A message whose meshes and pictures have yet to be written out.
#[derive(Default)]
pub struct Outgoing {
    pub message: ToBlender,
    /// By name, each with whether its objects should share it.
    pub shapes: BTreeMap<String, (Shape, bool)>,
    pub pictures: BTreeMap<String, Linked<Bitmap>>,
}

/// A message whose meshes and pictures have been read.
pub struct Incoming {
    pub message: FromBlender,
    /// By Blender's names.
    pub shapes: BTreeMap<String, Arrival>,
    pub pictures: Pictures,
}

/// A mesh from Blender.
#[derive(Debug)]
pub struct Arrival {
    pub shape: Shape,
    /// The editor's name for it.
    pub name: String,
    /// The name of the editor's shape that it was made from, if it is still that.
    pub alias: Option<String>,
}

impl Connection {
    /// Greets a caller that knows the secret. `wake` is called whenever there is something to receive.
    pub fn start(
        stream: TcpStream,
        countersign: String,
        welcome: Welcome,
        wake: Wake,
    ) -> io::Result<Self> {
        stream.set_read_timeout(None)?;
        stream.set_nodelay(true)?;
        let (mut reader, mut writer) = (BufReader::new(stream.try_clone()?), stream.try_clone()?);
        let ((outgoing, to_write), (read, incoming)) =
            (mpsc::channel::<Outgoing>(), mpsc::channel());
        let deliver = move |result| {
            _ = read.send(result);
            wake();
        };
        let report = deliver.clone();
        thread::spawn(move || {
            let mut write_all = || {
                writer.write_all(countersign.as_bytes())?;
                protocol::write(&mut writer, &welcome, &Attachments::default())?;
                to_write
                    .iter()
                    .try_for_each(|message| message.write(&mut writer))
            };
            write_all().unwrap_or_else(|error| report(Err(error)));
        });
        thread::spawn(move || {
            loop {
                match Incoming::read(&mut reader) {
                    Ok(message) => deliver(Ok(message)),
                    Err(error) => return deliver(Err(error)),
                }
            }
        });
        Ok(Self {
            stream,
            outgoing,
            incoming,
        })
    }

    /// A failure is reported by [`receive`](Self::receive).
    pub fn send(&self, message: Outgoing) {
        _ = self.outgoing.send(message);
    }

    pub fn receive(&self) -> Option<io::Result<Incoming>> {
        self.incoming.try_recv().ok()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        _ = self.stream.shutdown(Shutdown::Both);
    }
}

impl Outgoing {
    fn write(mut self, stream: &mut impl Write) -> io::Result<()> {
        let mut attachments = Attachments::default();
        for (name, (shape, is_shared)) in self.shapes {
            let record = MeshRecord {
                is_shared,
                ..polygons::record(&shape, &mut attachments)
            };
            self.message.meshes.insert(name, record);
        }
        for (key, picture) in self.pictures {
            let built_in = || {
                read_bytes(sample_name(&picture.path).map(|_| &picture.path)?)
                    .ok()
                    .map(Arc::from)
            };
            let record = PictureRecord {
                name: picture
                    .path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
                data: picture
                    .embedded
                    .clone()
                    .or_else(built_in)
                    .map(|bytes| attachments.add(&bytes)),
            };
            self.message.pictures.insert(key, record);
        }
        protocol::write(stream, &self.message, &attachments)
    }
}

impl Incoming {
    pub fn read(stream: &mut impl Read) -> io::Result<Self> {
        let (mut message, mut attachments) = protocol::read::<FromBlender>(stream)?;
        let mut named = message
            .objects
            .keys()
            .chain(message.spares.keys())
            .chain(&message.shared);
        if named.any(|address| address.ids().contains(&Address::root().outermost())) {
            return Err(invalid("it takes the document's root for an object"));
        }
        let mut shapes = BTreeMap::new();
        for (key, record) in std::mem::take(&mut message.meshes) {
            let shape = triangles::shape(&record, &mut attachments)
                .map_err(|cause| invalid(format!("mesh {key}: {cause}")))?;
            let name = shape.name(&mut Digests::default());
            shapes.insert(
                key,
                Arrival {
                    shape,
                    name,
                    alias: record.alias,
                },
            );
        }
        let mut pictures = Pictures::default();
        for (key, record) in std::mem::take(&mut message.pictures) {
            let picture = match record.data {
                Some(span) => embed_image(
                    &record.name,
                    attachments.take::<u8>(span).map_err(invalid)?.into(),
                ),
                None => load_image(Path::new(&key)),
            };
            pictures.0.insert(key, picture);
        }
        Ok(Self {
            message,
            shapes,
            pictures,
        })
    }
}
