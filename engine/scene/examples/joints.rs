//! Plays a clip of a document, and prints where each joint is on each frame.
//!
//! `cargo run --example joints -p maquette-scene -- sample:mannequin Walk 24`

use std::{error::Error, path::Path};

use maquette_scene::{Address, Graph, Progress, load};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, name, rate] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a file, the name of a clip, and the frames in a second".into());
    };
    let (document, rate) = (
        load(Path::new(file), &Progress::default())?,
        rate.parse::<f32>()?,
    );
    let found = document.clips().find(|(_, clip)| clip.name == *name);
    let (_, clip) = found.ok_or("there is no such clip")?;
    for frame in 0..=(clip.duration() * rate) as u32 {
        let mut posed = document.clone();
        posed.alter(|tx| tx.play(&Address::root(), clip, frame as f32 / rate))?;
        for (_, placed) in Graph::new(&posed)
            .iter()
            .filter(|(_, placed)| placed.node.joint().is_some())
        {
            let at = placed.world_from_node.translation;
            println!(
                "{frame}\t{}\t{}\t{}\t{}",
                placed.node.name, at.x, at.y, at.z
            );
        }
    }
    Ok(())
}
