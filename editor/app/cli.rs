//! The command line. Scripts depend on these names: add to them, and never change one.

use std::{net::SocketAddr, path::PathBuf};

use clap::{Args, Parser, Subcommand};
use glam::{UVec2, Vec3};
use maquette_geom::Color;
use maquette_scene::{Clip, FileError};
use maquette_ui::{Density, Theme};
use maquette_workbench::settings::load_theme;

use crate::{
    bake::{BakeOptions, ClusterOptions},
    compile::CompileOptions,
    kotor::{Folders, ModuleOptions},
    outcome::say,
    output::OutputOptions,
    serve::ServeOptions,
};

/// An editor for game content: props, puzzles, characters and levels.
///
/// With no command, opens the editor's window. A FILE is one of ours (.prop, .character, .level), or
/// an SVG, OBJ, glTF, Tiled, Sokoban or KotOR file, or sample:NAME.
/// The exit status is 0 for success, 1 when the answer is no, and 2 for
/// input that cannot be used.
#[derive(Parser)]
#[command(name = "maquette", version, subcommand_precedence_over_arg = true)]
pub struct Cli {
    /// Files to open, each in a tab
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// A script to play in the window, once the files are open
    #[arg(long, value_name = "SCRIPT.ron", conflicts_with = "kiosk")]
    pub play: Option<PathBuf>,
    /// Enter VR, with the window as a mirror
    #[arg(long, conflicts_with = "kiosk")]
    pub vr: bool,
    /// Join a live session
    #[arg(long, value_name = "INVITATION", conflicts_with = "kiosk")]
    pub join: Option<String>,
    /// Fill the screen for visitors, who can use only the files in this folder
    #[arg(long, value_name = "DIR")]
    pub kiosk: Option<PathBuf>,
    /// What a kiosk's visitors get: draw-a-prop, make-a-puzzle, or the path of a profile
    #[arg(long, requires = "kiosk", value_name = "PROFILE")]
    pub profile: Option<PathBuf>,
    /// How long a kiosk waits with no input before it saves and goes back to the start
    #[arg(long, requires = "kiosk", value_name = "SECONDS", default_value = "180", value_parser = clap::value_parser!(u32).range(1..))]
    pub idle: u32,
    #[command(flatten)]
    pub appearance: Appearance,
    #[command(flatten)]
    pub folders: Folders,
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Args)]
pub struct Appearance {
    /// dark, light, high-contrast, or the path of a theme file
    #[arg(long, global = true, default_value = "dark")]
    theme: String,
    /// Use larger text and controls
    #[arg(long, global = true)]
    touch: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the built-in samples
    Samples,
    /// Count what a file holds, and measure it
    Info {
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the problems in files; the answer is no if any is an error
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a file in another format, chosen by extension
    Convert {
        #[arg(value_name = "IN")]
        input: PathBuf,
        #[arg(value_name = "OUT")]
        output: PathBuf,
    },
    /// Draw a file to a PNG
    Render(RenderOptions),
    /// Draw every frame of a prop's clips to one PNG, with a JSON list of the frames beside it
    Sheet {
        file: PathBuf,
        #[arg(short, long, value_name = "OUT.png")]
        output: PathBuf,
        /// Only the clip of this name
        #[arg(long, value_name = "NAME")]
        clip: Option<String>,
    },
    /// Play a script of commands, input and screenshots, with no window
    Run {
        #[arg(value_name = "SCRIPT.ron")]
        script: PathBuf,
        /// A file to open first
        file: Option<PathBuf>,
        /// Edit a live session's document as a guest, and end once the host has every edit
        #[arg(long, value_name = "INVITATION", conflicts_with = "file")]
        join: Option<String>,
    },
    /// Host a live session with no window, and print its invitation
    Serve(ServeOptions),
    /// Pass live sessions' traffic between computers that cannot reach each other
    Relay {
        /// Such as 0.0.0.0:7447
        #[arg(long, value_name = "ADDRESS")]
        listen: SocketAddr,
    },
    /// List the nodes in which two documents differ; the answer is no if any does
    Diff {
        /// The older file and the newer, or the seven arguments that Git gives a diff driver
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Join two sets of changes to one document; the answer is no if they conflict
    Merge {
        base: PathBuf,
        /// The side that is kept in a conflict
        ours: PathBuf,
        theirs: PathBuf,
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
    /// Do what a sentence says to a level, and write the result
    Ask(crate::ask::AskOptions),
    /// Serve an AI assistant by the Model Context Protocol, on standard input and output
    Mcp {
        /// A document to open, or a folder to start a new level in. The assistant is kept to its project
        file: Option<PathBuf>,
        /// Work in the open window that allows an assistant
        #[arg(long, conflicts_with = "file")]
        attach: bool,
    },
    /// Play moves in a puzzle, and list what happens
    Play {
        #[command(flatten)]
        level: LevelOptions,
        /// U, D, L, R to walk, G to grab, Q and E to swing, W to wait; in either case
        #[arg(long, value_name = "UDLRGQEW")]
        moves: String,
    },
    /// Find the fewest inputs that finish a puzzle; the answer is no if none are found
    Solve {
        #[command(flatten)]
        level: LevelOptions,
        /// Give up beyond this much memory
        #[arg(long, value_name = "MIB", default_value = "1024")]
        memory: usize,
    },
    /// Make terrain from a height map, or a height map from terrain
    #[command(subcommand)]
    Terrain(TerrainCommand),
    /// Generate a walkmesh, or find a path on one
    #[command(subcommand)]
    Walkmesh(WalkmeshCommand),
    /// Bake a level's light into lightmaps and probes
    Bake(BakeOptions),
    /// Run a Dask cluster for bakes on this machine, and print its address
    Cluster(ClusterOptions),
    /// Do one task of a bake, as the workers of a cluster ask
    #[command(hide = true)]
    BakeTask,
    /// Build a KotOR module, and print its warp code; the answer is no if errors stop it
    Build(ModuleOptions),
    /// Compile KotOR scripts; the answer is no if any has an error
    Compile(CompileOptions),
    /// Write the difference between two KotOR modules, or two folders, as DIR/tslpatchdata
    Patch {
        base: PathBuf,
        edited: PathBuf,
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Install a patch into the game that --game names, with a backup
    InstallPatch {
        /// The folder that has tslpatchdata in it
        #[arg(value_name = "DIR")]
        patch: PathBuf,
    },
    /// Take the patch that was installed last out of the game that --game names
    UninstallPatch,
    /// Make an asset pack, or an index of packs
    #[command(subcommand)]
    Pack(PackCommand),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Time the editor from an event to its finished frame
    Bench(BenchOptions),
}

#[derive(Subcommand)]
pub enum PackCommand {
    /// Zip a folder that has a pack.json and a LICENSE
    Make {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[arg(short, long, value_name = "OUT.zip")]
        output: PathBuf,
    },
    /// List packs, with their pictures and checksums, in a file to serve beside them
    Index {
        #[arg(required = true, value_name = "PACK.zip")]
        packs: Vec<PathBuf>,
        #[arg(short, long, value_name = "OUT.json")]
        output: PathBuf,
    },
}

#[derive(Subcommand)]
pub enum TerrainCommand {
    /// Make a level of a 16-bit PNG or a square RAW file, centred on the origin
    Import {
        heights: PathBuf,
        /// A .level, or any format for models
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        /// The length of its longer side
        #[arg(long, value_name = "M", allow_negative_numbers = true)]
        size: f32,
        /// How far white is over black
        #[arg(long, value_name = "M", allow_negative_numbers = true)]
        height: f32,
    },
    /// Write the heights of a level's terrain, and say what black and white stand for
    Export {
        file: PathBuf,
        /// A .png, .raw or .r16
        #[arg(short, long, value_name = "HEIGHTS")]
        output: PathBuf,
        /// Which terrain, if the level has several
        #[arg(long)]
        name: Option<String>,
    },
}

#[derive(Subcommand)]
pub enum WalkmeshCommand {
    /// Make a walkmesh from a file's visible meshes; the answer is no if nothing can be walked on
    Generate {
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// A .level gets the whole level; a .obj, .gltf or .glb gets the walkmesh alone
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        agent: AgentOptions,
        /// Make a walkmesh for each room
        #[arg(long)]
        by_room: bool,
    },
    /// Find the shortest path between two points; the answer is no if there is none
    ///
    /// A file with no walkmesh has one generated first.
    Path {
        file: PathBuf,
        #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point)]
        from: Vec3,
        #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point)]
        to: Vec3,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        agent: AgentOptions,
    },
}

#[derive(Args)]
pub struct AgentOptions {
    /// How far a generated mesh keeps from walls [default: 0.3]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pub radius: Option<f32>,
    /// The headroom that it needs [default: 1.8]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pub height: Option<f32>,
    /// The highest step that it crosses [default: 0.4]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pub climb: Option<f32>,
    /// The steepest ground that it covers [default: 45]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    pub slope: Option<f32>,
    /// The width of a voxel [default: half the radius, from 0.05 to 0.3]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pub cell: Option<f32>,
}

#[derive(Args)]
pub struct LevelOptions {
    pub file: PathBuf,
    /// Which level of a collection, counting from 1
    #[arg(long, value_name = "N", default_value = "1")]
    pub level: usize,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct RenderOptions {
    pub file: PathBuf,
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    /// In logical pixels
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = parse_size)]
    pub size: UVec2,
    /// Pixels of the picture to a logical pixel
    #[arg(long, value_name = "F", default_value = "1", value_parser = parse_scale)]
    pub scale: f32,
    /// RRGGBB, or RRGGBBAA for transparency [default: the theme's, or white under a dark drawing]
    #[arg(long, value_name = "HEX")]
    pub background: Option<Color>,
    /// Look through the camera of this name, with its own lens
    #[arg(long, value_name = "NAME", conflicts_with = "ui")]
    pub camera: Option<String>,
    /// Show the page of an SVG drawing or a Tiled map, from edge to edge
    #[arg(long, conflicts_with_all = ["ui", "camera"])]
    pub page: bool,
    /// Show the clips of this name, or take this pose
    #[arg(long, value_name = "NAME")]
    pub clip: Option<String>,
    /// The moment of the clip, in seconds
    #[arg(long, value_name = "S", requires = "clip", default_value = "0", allow_negative_numbers = true, value_parser = parse_time)]
    pub time: f32,
    /// Draw the whole editor, not the scene alone
    #[arg(long)]
    pub ui: bool,
    /// The mode that the editor is in
    #[arg(long, requires = "ui")]
    pub mode: Option<String>,
    /// Answer no, and write OUT.diff.png, if the picture differs from this one
    #[arg(long, value_name = "GOLDEN.png")]
    pub compare: Option<PathBuf>,
}

#[derive(Args)]
pub struct BenchOptions {
    /// Such as pick, at its usual size and at ten times that, or pick@500 [default: all]
    #[arg(value_name = "CASE")]
    pub cases: Vec<String>,
    /// List the cases
    #[arg(long)]
    pub list: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Show each case as a ratio to the JSON of an earlier run
    #[arg(long, value_name = "OLD.json")]
    pub compare: Option<PathBuf>,
}

impl Appearance {
    /// The theme's name and the touch setting from the command line, or `None` if both have their
    /// defaults.
    pub fn chosen(&self) -> Option<(String, bool)> {
        (self.theme != "dark" || self.touch).then(|| (self.theme.clone(), self.touch))
    }

    pub fn theme(&self) -> Result<Theme, FileError> {
        let density = if self.touch {
            Density::Touch
        } else {
            Density::Compact
        };
        let (theme, warnings) = load_theme(&self.theme, density)?;
        warnings
            .iter()
            .for_each(|warning| say!("warning: {}: {warning}", self.theme));
        Ok(theme)
    }
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)));
    sides
        .map(UVec2::from)
        .ok_or_else(|| "write a width and a height above zero, like 800x600".to_owned())
}

fn parse_point(text: &str) -> Result<Vec3, String> {
    let number = |part: &str| {
        part.trim()
            .parse()
            .ok()
            .filter(|number: &f32| number.abs() <= 1e9)
    };
    match Vec::from_iter(text.split(',').map(number))[..] {
        [Some(x), Some(y), Some(z)] => Ok(Vec3::new(x, y, z)),
        _ => Err("write three numbers with commas between, like 1.5,-2,0".to_owned()),
    }
}

fn parse_scale(text: &str) -> Result<f32, String> {
    let scale = text
        .parse()
        .ok()
        .filter(|scale| (0.25..=8.0).contains(scale));
    scale.ok_or_else(|| "write a number from 0.25 to 8".to_owned())
}

fn parse_time(text: &str) -> Result<f32, String> {
    let time = text
        .parse()
        .ok()
        .filter(|time| (0.0..=Clip::LONGEST).contains(time));
    time.ok_or_else(|| "write a number of seconds from 0 to 1000000".to_owned())
}
