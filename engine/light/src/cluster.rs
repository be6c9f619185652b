//! Tracing on a Dask cluster.
//!
//! `cluster.py` is the Dask client. It runs as a child process, and takes the world and the tasks as
//! frames on its standard input. Dask's workers pass each task to `maquette bake-task`, and Dask
//! itself does all the scheduling, and repeats the tasks of a worker that dies.

use std::{
    env,
    ffi::OsString,
    io::{self, Read, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use maquette_scene::{Cancelled, Progress};

use crate::{
    BakeError,
    tracer::{Effort, Estimate, Point, Tracer},
    world::World,
};

const SCRIPT: &str = include_str!("cluster.py");
/// A worker of another version might trace other light, so it refuses the task.
const VERSION: &str = concat!("Maquette ", env!("CARGO_PKG_VERSION"));
/// Enough that the workers finish together, and few enough that each loads the world seldom.
const TASKS_PER_THREAD: usize = 8;
/// A task of fewer paths would spend too much of its time in loading the world.
const FEWEST_PATHS: usize = 1 << 19;
/// This keeps a task under 20 MB.
const MOST_POINTS: usize = 1 << 18;
/// How many neighbouring points go into a task together.
const RUN: usize = 64;

/// A Dask scheduler, whose workers have `maquette` on their path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cluster {
    /// Such as `tcp://127.0.0.1:8786` or `tls://bake.example.com:8786`.
    pub address: String,
    /// How long to wait for the scheduler to answer, and for a worker while there is none.
    pub patience: Duration,
    /// The Python that has the `distributed` package.
    pub python: OsString,
}

/// A client that is running. Dropping it ends the client, which cancels its tasks.
pub(crate) struct Session {
    address: String,
    client: Child,
    outgoing: Sender<Vec<u8>>,
    incoming: Receiver<Vec<u8>>,
}

impl Cluster {
    /// The Python is the one that `MAQUETTE_PYTHON` names, or else the one on the path.
    pub fn at(address: &str) -> Self {
        Self {
            address: address.to_owned(),
            patience: Duration::from_secs(10),
            python: python(),
        }
    }

    pub(crate) fn connect(&self, world: &World) -> Result<Session, BakeError> {
        let mut client = script(&self.python)
            .args([
                "bake",
                &self.address,
                &self.patience.as_secs_f32().to_string(),
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| no_python(&self.python, &error))?;
        let (mut input, mut output) = client
            .stdin
            .take()
            .zip(client.stdout.take())
            .expect("both are piped");
        let ((outgoing, to_send), (received, incoming)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        // Threads of their own work the pipes, so that a client that hangs can still be cancelled.
        thread::spawn(move || {
            to_send
                .iter()
                .try_for_each(|frame| write_frame(&mut input, &frame))
        });
        thread::spawn(move || {
            std::iter::from_fn(|| read_frame(&mut output).ok())
                .try_for_each(|frame| received.send(frame))
        });
        _ = outgoing.send(encode(&(VERSION, world)));
        Ok(Session {
            address: self.address.clone(),
            client,
            outgoing,
            incoming,
        })
    }
}

impl Session {
    /// Traces the points with some indices. `take` is given each task's indices and estimates as they
    /// arrive, and the share of the tasks that is done.
    pub fn trace(
        self,
        points: &[Point],
        chosen: &[usize],
        effort: Effort,
        progress: &Progress,
        mut take: impl FnMut(&[usize], Vec<Estimate>, f32),
    ) -> Result<(), BakeError> {
        let (threads, _) = self.receive(progress)?;
        let size = chosen
            .len()
            .div_ceil(threads.max(1) * TASKS_PER_THREAD)
            .max(FEWEST_PATHS / effort.paths.max(1) as usize)
            .clamp(RUN, MOST_POINTS);
        // Each task has runs from all over the level, so that all take about as long.
        let mut tasks = vec![Vec::new(); chosen.len().div_ceil(size)];
        for (number, run) in chosen.chunks(RUN).enumerate() {
            let task = number % tasks.len();
            tasks[task].extend_from_slice(run);
        }
        for task in &tasks {
            _ = self.outgoing.send(encode(&(
                effort,
                Vec::from_iter(task.iter().map(|&point| points[point])),
            )));
        }
        _ = self.outgoing.send(Vec::new());

        for done in 1..=tasks.len() {
            let (number, result) = self.receive(progress)?;
            let answer = tasks
                .get(number)
                .zip(postcard::from_bytes::<Vec<Estimate>>(&result).ok());
            let (task, estimates) = answer
                .filter(|(task, estimates)| task.len() == estimates.len())
                .ok_or_else(|| self.failure("sent a result that makes no sense"))?;
            let share = done as f32 / tasks.len() as f32;
            progress.report(0.08 + 0.9 * share)?;
            take(task, estimates, share);
        }
        Ok(())
    }

    /// The number that the next frame starts with, and the rest of it. The number -1 marks an error.
    fn receive(&self, progress: &Progress) -> Result<(usize, Vec<u8>), BakeError> {
        loop {
            match self.incoming.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) if progress.is_cancelled() => {
                    return Err(Cancelled.into());
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(self.failure("could not be used, since the Python client stopped"));
                }
                Ok(frame) => {
                    let (number, rest) = frame
                        .split_first_chunk()
                        .ok_or_else(|| self.failure("sent an empty result"))?;
                    let number = usize::try_from(i32::from_le_bytes(*number))
                        .map_err(|_| self.failure(&String::from_utf8_lossy(rest)))?;
                    return Ok((number, rest.to_vec()));
                }
            }
        }
    }

    fn failure(&self, what: &str) -> BakeError {
        BakeError::Cluster(format!("the cluster at {} {what}", self.address))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.client.kill();
        _ = self.client.wait();
    }
}

/// Does one of a cluster's tasks, on one thread. The input is a frame of the world and one of the task.
pub fn run_task(input: &mut dyn Read, output: &mut dyn Write) -> io::Result<()> {
    let (world, task) = (read_frame(input)?, read_frame(input)?);
    let unreadable = |_| io::Error::other("this is no task of a bake");
    let (version, world) = postcard::take_from_bytes::<&str>(&world).map_err(unreadable)?;
    if version != VERSION {
        return Err(io::Error::other(format!(
            "the bake is from {version}, and this worker has {VERSION}"
        )));
    }
    let tracer = Tracer::new(postcard::from_bytes(world).map_err(unreadable)?);
    let (effort, points): (Effort, Vec<Point>) = postcard::from_bytes(&task).map_err(unreadable)?;
    output.write_all(&encode(&Vec::from_iter(
        points.iter().map(|point| tracer.estimate(point, effort)),
    )))
}

/// Runs a scheduler and some workers, which only this machine can reach, until they or this program
/// are ended. The workers run this very program. With port 0, any free one is taken.
pub fn run_local_cluster(workers: usize, port: u16) -> Result<ExitStatus, BakeError> {
    let run = || {
        let mut cluster = script(&python())
            .args(["serve", &workers.to_string(), &port.to_string()])
            .env("MAQUETTE_PROGRAM", env::current_exe()?)
            .stdin(Stdio::piped())
            .spawn()?;
        // The script stops when this pipe closes, however this program ends.
        let _lifeline = cluster.stdin.take();
        cluster.wait()
    };
    run().map_err(|error| no_python(&python(), &error))
}

fn python() -> OsString {
    env::var_os("MAQUETTE_PYTHON")
        .unwrap_or_else(|| if cfg!(windows) { "python" } else { "python3" }.into())
}

fn script(python: &OsString) -> Command {
    let mut command = Command::new(python);
    command.args(["-c", SCRIPT]);
    command
}

fn no_python(python: &OsString, error: &io::Error) -> BakeError {
    let python = python.display();
    BakeError::Cluster(format!(
        "a cluster needs Python, and {python} could not be run ({error}): install it, or set MAQUETTE_PYTHON"
    ))
}

fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("it is plain data")
}

fn write_frame(output: &mut dyn Write, frame: &[u8]) -> io::Result<()> {
    output.write_all(&(frame.len() as u64).to_le_bytes())?;
    output.write_all(frame)
}

fn read_frame(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let (mut length, mut frame) = ([0; 8], Vec::new());
    input.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    match input.take(length).read_to_end(&mut frame)? as u64 == length {
        true => Ok(frame),
        false => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use glam::Vec3;
    use maquette_scene::Graph;

    use super::*;
    use crate::Scene;

    fn answer_to(world: &[u8], task: &[u8]) -> io::Result<Vec<u8>> {
        let (mut input, mut output) = (Vec::new(), Vec::new());
        write_frame(&mut input, world)?;
        write_frame(&mut input, task)?;
        run_task(&mut &input[..], &mut output).map(|()| output)
    }

    #[test]
    fn a_worker_finds_the_very_same_light_unless_it_is_of_another_version() {
        let level =
            maquette_scene::load(Path::new("sample:outpost"), &Progress::default()).unwrap();
        let world = World::of(&Scene::of(&Graph::new(&level)));
        let effort = Effort {
            paths: 64,
            shadow_rays: 4,
            tries_every_lamp: false,
        };
        let points = vec![Point {
            position: Vec3::new(0.0, -4.0, 1.0),
            normal: Vec3::X,
            sides: [Vec3::ZERO; 2],
            seed: 1,
            is_open: false,
            is_probe: false,
        }];
        let task = encode(&(effort, &points));

        let refusal = answer_to(&encode(&("Maquette 0.0.0", &world)), &task).unwrap_err();
        assert!(
            refusal
                .to_string()
                .starts_with("the bake is from Maquette 0.0.0")
        );

        let answer = answer_to(&encode(&(VERSION, &world)), &task).unwrap();
        let own = Tracer::new(world).estimate(&points[0], effort);
        assert!(own.indirect.x > 0.0);
        assert_eq!(answer, encode(&vec![own]));
    }
}
