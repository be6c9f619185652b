//! Linked files on their way from one computer to another.
//!
//! A link that is sent names no path. It is `shared:HASH/NAME` for content in the session's store,
//! `game:NAME` for a file that each has in their own copy of a game, `sample:NAME`, or `missing:NAME`.
//! A linked document is sent in our own format, so no importer ever reads what came from the network.

use std::{
    io::{Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use maquette_scene::{
    Address, Bake, Class, Classes, Document, FileError, ForeignReader, GameFiles, Linked, Look,
    Progress, Reader, Resource, ResourceId, Value, from_text_unlinked, load_image, read_bytes,
    sample_name, to_text, write_atomically,
};
use rustc_hash::FxHashMap;

use crate::{
    protocol::LARGEST_FILE,
    store::{Hash, Store, make_folder},
};

const DEEPEST: usize = 16;
const PICTURE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "tga", "bmp", "webp", "ktx2", "hdr"];

/// What this computer can read for itself, and so is never sent.
#[derive(Clone)]
pub struct LocalFiles {
    /// The games that it knows.
    pub games: Vec<Arc<dyn GameFiles>>,
    /// Reads those built-in samples that are not in our own format.
    pub samples: Arc<dyn ForeignReader + Send>,
}

impl Default for LocalFiles {
    fn default() -> Self {
        Self {
            games: Vec::new(),
            samples: Arc::new(|_: &Path| None),
        }
    }
}

/// Turns resources into the form in which they are sent, and back.
#[derive(Clone)]
pub struct Links {
    pub store: Arc<Store>,
    pub local: LocalFiles,
    /// Where the files that others have linked are written.
    folder: PathBuf,
    /// Whether those are made read-only. A guest who saved over one would relink the document for everyone.
    pub are_read_only: bool,
    /// What each link stands for here. A file that comes back is then the file that was sent.
    resolved: FxHashMap<String, Resource>,
    /// The link for each path and content. It keeps the resource, so that no address is used again.
    spelled: FxHashMap<(PathBuf, usize), (String, Resource)>,
    depth: usize,
}

/// Sending.
impl Links {
    pub fn new(store: Arc<Store>, local: LocalFiles, folder: PathBuf) -> Self {
        Self {
            store,
            local,
            folder,
            are_read_only: false,
            resolved: FxHashMap::default(),
            spelled: FxHashMap::default(),
            depth: 0,
        }
    }

    /// Whether a resource belongs to this computer, and is neither sent nor changed by others.
    pub fn is_local(&self, document: &Document, id: ResourceId, resource: &Resource) -> bool {
        match resource {
            Resource::Export(_) | Resource::Project(_) => true,
            Resource::Opaque { .. } => self.is_of_a_game(document, resource),
            _ => id.is_look(),
        }
    }

    /// The fields of a root that have paths which are read or written. Nobody else can change them.
    pub fn path_fields(&self) -> Vec<&'static str> {
        self.local
            .games
            .iter()
            .map(|game| game.path_field())
            .chain([Document::LINK_ORIGIN])
            .collect()
    }

    fn is_of_a_game(&self, document: &Document, resource: &Resource) -> bool {
        self.local
            .games
            .iter()
            .any(|game| game.owns(document, resource))
    }

    /// A whole document as compressed text. The files that it links to go into the store.
    pub fn pack(&mut self, document: &Document) -> Result<Vec<u8>, FileError> {
        let (used, mut copy) = (
            document.resources_in_use(),
            document.clone().with_file(None),
        );
        let classes = self.classes_to_send(document)?;
        copy.alter(|tx| {
            for (id, resource) in document.resources() {
                if !used.contains(&id) || self.is_local(document, id, resource) {
                    tx.remove_resource(id);
                } else if let Some(link) = self.link_to_send(document, resource)? {
                    tx.set_resource(id, link);
                }
            }
            tx.put_resource(ResourceId::CLASSES, classes.map(Arc::new));
            Ok::<_, FileError>(())
        })?;
        self.move_path_fields(&mut copy, Path::new(""));
        let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
        let packed = packer
            .write_all(to_text(&copy, None).as_bytes())
            .and_then(|()| packer.finish());
        Ok(packed.expect("memory can be written to"))
    }

    /// The text that one of a document's resources is sent as.
    pub fn spell(
        &mut self,
        document: &Document,
        id: ResourceId,
        resource: &Resource,
    ) -> Result<String, FileError> {
        let link = self.link_to_send(document, resource)?;
        Ok(link
            .as_ref()
            .unwrap_or(resource)
            .to_text(id)
            .unwrap_or_default())
    }

    /// All of a document's own classes, whether it carries them or its project has them.
    pub fn classes_to_send(&mut self, document: &Document) -> Result<Option<Resource>, FileError> {
        let of_project = document
            .project()
            .and_then(|project| project.classes.as_ref().ok());
        let sets = document.carried_classes().into_iter().chain(of_project);
        let (enums, _) = sets
            .fold(Classes::default(), |all, set| all.joined(set))
            .to_parts();
        let mut classes = Vec::from_iter(document.own_classes().cloned());
        for class in &mut classes {
            let held = class.look.resource().and_then(|id| document.resource(id));
            if let Some(path) = look_path(class) {
                *path = match held {
                    Some(resource) => self.link(document, path, resource)?,
                    None => format!("missing:{}", file_name(path)),
                }
                .into();
            }
        }
        let classes = Classes::new(enums, classes)
            .ok()
            .filter(|classes| classes.iter().next().is_some());
        let without_folder = |path: &str| match Path::new(path).is_absolute() {
            true => file_name(path.as_ref()).into(),
            false => path.into(),
        };
        Ok(classes.map(|classes| Resource::Classes(classes.with_paths(without_folder).into())))
    }

    /// What is sent in place of a resource, unless it is sent as it is.
    fn link_to_send(
        &mut self,
        document: &Document,
        resource: &Resource,
    ) -> Result<Option<Resource>, FileError> {
        Ok(Some(match resource {
            Resource::Image(image)
                if image.embedded.is_none() || self.is_of_a_game(document, resource) =>
            {
                Resource::Image(unread(self.link(document, &image.path, resource)?.into()))
            }
            Resource::Prefab(prefab) => {
                Resource::Prefab(unread(self.link(document, &prefab.path, resource)?.into()))
            }
            Resource::Bake(_) => Resource::Bake(Err(FileError::new(
                self.link(document, "light".as_ref(), resource)?.as_ref(),
                "",
            ))),
            _ => return Ok(None),
        }))
    }

    fn link(
        &mut self,
        document: &Document,
        path: &Path,
        resource: &Resource,
    ) -> Result<String, FileError> {
        if let Some((link, _)) = self.spelled.get(&identity(resource)) {
            return Ok(link.clone());
        }
        let shared = |store: &Store, bytes: &[u8]| {
            Ok::<_, FileError>(format!("shared:{}/{}", store.put(bytes)?, file_name(path)))
        };
        let link = match resource {
            _ if sample_name(path).is_some() => path.to_string_lossy().into(),
            Resource::Prefab(prefab)
                if let Some(name) = self
                    .local
                    .games
                    .iter()
                    .find_map(|game| game.name_of(prefab)) =>
            {
                format!("game:{name}")
            }
            Resource::Prefab(Linked {
                content: Ok(content),
                ..
            }) => {
                let packed = self.pack(content)?;
                shared(&self.store, &packed)?
            }
            Resource::Image(Linked { content: Ok(_), .. })
                if !self.is_of_a_game(document, resource)
                    && let Ok(bytes) = read_bytes(path) =>
            {
                shared(&self.store, &bytes)?
            }
            Resource::Bake(Ok(bake)) => shared(&self.store, &bake.to_bytes())?,
            _ => format!("missing:{}", file_name(path)),
        };
        self.remember(&link, resource);
        Ok(link)
    }

    fn remember(&mut self, link: &str, resource: &Resource) {
        self.resolved
            .entry(link.to_owned())
            .or_insert_with(|| resource.clone());
        self.spelled
            .insert(identity(resource), (link.to_owned(), resource.clone()));
    }

    /// Leaves the paths in a root's fields only their file names, in a folder.
    fn move_path_fields(&self, document: &mut Document, folder: &Path) {
        let moved = document.alter(|tx| {
            tx.edit(&Address::root(), |root| {
                for key in self.path_fields() {
                    if let Some(Value::Text(path)) = root.fields.get_mut(key) {
                        *path = folder
                            .join(file_name(path.as_ref()))
                            .to_string_lossy()
                            .into();
                    }
                }
            })
        });
        moved.expect("a root can have any text in a field");
    }
}

/// Receiving.
impl Links {
    /// Reads what [`pack`](Self::pack) made, apart from its classes, which it also returns.
    pub fn unpack(
        &mut self,
        packed: &[u8],
        progress: &Progress,
    ) -> Result<(Document, Option<Classes>), FileError> {
        let (name, mut text) = (Path::new("the shared document"), String::new());
        let read = ZlibDecoder::new(packed)
            .take(LARGEST_FILE as u64)
            .read_to_string(&mut text);
        read.map_err(|error| FileError::io(name, "read it", &error))?;
        let mut document = from_text_unlinked(&text, name, progress)?;
        let (classes, resources) = (
            document.carried_classes().cloned(),
            Vec::from_iter(document.shared_resources().map(|(id, it)| (id, it.clone()))),
        );
        document.alter(|tx| {
            resources
                .into_iter()
                .for_each(|(id, resource)| tx.put_resource(id, self.receive(id, resource)))
        });
        self.move_path_fields(&mut document, &self.folder);
        Ok((document, classes))
    }

    /// Like [`unpack`](Self::unpack), and has the document carry its classes.
    pub fn unpack_with_classes(
        &mut self,
        packed: &[u8],
        progress: &Progress,
    ) -> Result<Document, FileError> {
        let (mut document, classes) = self.unpack(packed, progress)?;
        if let Some((classes, looks)) = classes.map(|classes| self.receive_classes(&classes)) {
            document.alter(|tx| {
                looks
                    .into_iter()
                    .for_each(|(id, look)| tx.set_resource(id, look));
                tx.set_carried_classes(classes);
            });
        }
        Ok(document)
    }

    /// A resource that was sent, with its link followed. It is `None` if no such thing is ever sent.
    pub fn receive(&mut self, id: ResourceId, resource: Arc<Resource>) -> Option<Arc<Resource>> {
        let is_reserved = id.is_look() || [ResourceId::PROJECT, ResourceId::CLASSES].contains(&id);
        if is_reserved || (id == ResourceId::BAKE) != matches!(*resource, Resource::Bake(_)) {
            return None;
        }
        Some(match &*resource {
            Resource::Export(_) | Resource::Project(_) | Resource::Classes(_) => return None,
            Resource::Image(Linked {
                embedded: None,
                path,
                ..
            })
            | Resource::Prefab(Linked { path, .. })
            | Resource::Bake(Err(FileError { path, .. })) => {
                Arc::new(self.follow(&path.to_string_lossy(), &resource))
            }
            _ => resource,
        })
    }

    /// Classes that were sent, with the pictures and the documents that they look like.
    pub fn receive_classes(&mut self, classes: &Classes) -> (Classes, Vec<(ResourceId, Resource)>) {
        let ((enums, mut classes), mut looks) = (classes.to_parts(), Vec::new());
        for class in &mut classes {
            let kind = match class.look {
                Look::File(_) => Resource::Prefab(unread(PathBuf::new())),
                _ => Resource::Image(unread(PathBuf::new())),
            };
            if let Some(path) = look_path(class) {
                let look = self.follow(&path.to_string_lossy(), &kind);
                *path = identity(&look).0;
                looks.extend(class.look.resource().map(|id| (id, look)));
            }
        }
        (Classes::new(enums, classes).unwrap_or_default(), looks)
    }

    /// The resource that a link stands for. It is of the same kind as `like`.
    fn follow(&mut self, link: &str, like: &Resource) -> Resource {
        let known = self.resolved.get(link);
        if let Some(known) =
            known.filter(|known| std::mem::discriminant(*known) == std::mem::discriminant(like))
        {
            return known.clone();
        }
        let (scheme, rest) = link.split_once(':').unwrap_or(("missing", link));
        let name = file_name(rest.as_ref());
        let found = match (scheme, like) {
            ("sample", Resource::Image(_)) => Ok(Resource::Image(load_image(link.as_ref()))),
            ("sample", Resource::Prefab(_)) => Reader { foreign: &*self.local.samples }.prefab(link.as_ref(), None).map(Resource::Prefab).map_err(|error| error.cause),
            ("game", Resource::Prefab(_)) => (self.local.games.iter().find_map(|game| game.read(&name)).map(Resource::Prefab))
                .ok_or("it is one of a game's own files, which are never sent, and that game is not on this computer".into()),
            ("shared", _) if let Some(Ok(hash)) = rest.split('/').next().map(str::parse) => {
                self.write_out(hash, &name, like).map_err(|error| error.cause)
            }
            _ => Err("it was not sent: whoever linked it cannot read it, or it is one of a game's own files".into()),
        };
        let resource = found.unwrap_or_else(|cause: String| {
            let path = self.folder.join("missing").join(name);
            let error = FileError::new(&path, cause);
            match like {
                Resource::Image(_) => Resource::Image(Linked::new(path, Err(error))),
                Resource::Prefab(_) => Resource::Prefab(Linked::new(path, Err(error))),
                _ => Resource::Bake(Err(error)),
            }
        });
        self.remember(link, &resource);
        resource
    }

    /// Makes a file of some content of the store, so that a saved document can link to it.
    fn write_out(
        &mut self,
        hash: Hash,
        name: &str,
        like: &Resource,
    ) -> Result<Resource, FileError> {
        let bytes = self.store.get(hash)?;
        let path = self.folder.join(hex::encode(hash.prefix::<8>())).join(name);
        let with_folder =
            |path: PathBuf| make_folder(path.parent().unwrap_or(&path)).map(|()| path);
        Ok(match like {
            Resource::Image(_) => {
                let is_picture = |extension| {
                    path.extension()
                        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
                };
                if !PICTURE_EXTENSIONS.into_iter().any(is_picture) {
                    return Err(FileError::new(&path, "its name is not a picture's"));
                }
                if !path.exists() {
                    write_atomically(&with_folder(path.clone())?, &bytes)?;
                }
                Resource::Image(load_image(&path))
            }
            Resource::Prefab(_) if self.depth >= DEEPEST => {
                return Err(FileError::new(
                    &path,
                    format!("files are nested over {DEEPEST} deep"),
                ));
            }
            Resource::Prefab(_) => {
                self.depth += 1;
                let document = self.unpack_with_classes(&bytes, &Progress::default());
                self.depth -= 1;
                let document = document?;
                let path = with_folder(path.with_extension(document.workspace().extension()))?;
                let document = document.with_file(Some(&path));
                if document.shown_count() > Document::MOST_SHOWN {
                    return Err(FileError::new(&path, "it has too many nodes"));
                }
                if !path.exists() {
                    maquette_scene::save(&document, &path)?;
                    if self.are_read_only {
                        make_read_only(&path)
                            .map_err(|error| FileError::io(&path, "protect it", &error))?;
                    }
                }
                Resource::Prefab(Linked::new(path, Ok::<_, String>(document)))
            }
            _ => {
                Resource::Bake(Ok(Bake::from_bytes(&bytes)
                    .ok_or_else(|| FileError::new(&path, "it is damaged"))?))
            }
        })
    }
}

fn make_read_only(path: &Path) -> std::io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions)
}

fn unread<T>(path: PathBuf) -> Linked<T> {
    Linked::new(path, Err("it has not been read"))
}

fn look_path(class: &mut Class) -> Option<&mut PathBuf> {
    match &mut class.look {
        Look::File(path) | Look::Tile { picture: path, .. } => Some(path),
        _ => None,
    }
}

/// A link's path, and the address of its content.
fn identity(resource: &Resource) -> (PathBuf, usize) {
    fn address<T, E>(content: &Result<Arc<T>, E>) -> usize {
        content
            .as_ref()
            .map_or(0, |content| Arc::as_ptr(content).addr())
    }
    match resource {
        Resource::Image(image) => (image.path.clone(), address(&image.content)),
        Resource::Prefab(prefab) => (prefab.path.clone(), address(&prefab.content)),
        Resource::Bake(bake) => (PathBuf::new(), address(bake)),
        _ => (PathBuf::new(), 0),
    }
}

/// The last step of a path, made safe to be a file's name on any system.
fn file_name(path: &Path) -> String {
    let path = path.to_string_lossy();
    let last = path
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .trim_matches(['.', ' ']);
    let is_safe = |letter: char| letter.is_alphanumeric() || " ._-+()".contains(letter);
    let safe = last.replace(|letter| !is_safe(letter), "_");
    match &safe[safe.ceil_char_boundary(safe.len().saturating_sub(120))..] {
        "" => "file".into(),
        name => name.into(),
    }
}
