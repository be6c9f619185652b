//! What a run found. The names of the fields are JSON keys: add to them, and never change one.

use std::path::Path;

use maquette_scene::{FileError, read_text};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Report {
    /// The name of the graphics adapter, with its API and driver.
    pub adapter: String,
    pub cases: Vec<Measurement>,
}

/// The times and counters of one case. The counters are those of the median frame.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Measurement {
    /// The case and its size, like `pick@5000`.
    pub name: String,
    pub median_ms: f64,
    pub p99_ms: f64,
    /// The median time from the event until the last GPU command was submitted, less any waiting
    /// for the driver.
    pub cpu_ms: f64,
    /// The median time by the GPU's own clock, if it has one.
    pub gpu_ms: Option<f64>,
    pub frames: usize,
    pub draw_calls: u32,
    pub uploaded_bytes: u64,
    pub damaged_pixels: u64,
    /// The median time of the run given to `--compare`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_median_ms: Option<f64>,
}

impl Report {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        serde_json::from_str(&read_text(path)?).map_err(|error| FileError::new(path, error))
    }

    pub fn compare_with(&mut self, old: &Self) {
        for case in &mut self.cases {
            case.old_median_ms = old
                .cases
                .iter()
                .find(|old| old.name == case.name)
                .map(|old| old.median_ms);
        }
    }

    pub fn table(&self) -> String {
        let heading = "case                    median ms   p99 ms   CPU ms   GPU ms  draws  uploaded  damaged px";
        let rows = self.cases.iter().map(|case| {
            let Measurement { name, median_ms, p99_ms, cpu_ms, draw_calls, uploaded_bytes, damaged_pixels, .. } = case;
            let gpu_ms = case.gpu_ms.map_or("-".to_owned(), |time| format!("{time:.2}"));
            let ratio = case.old_median_ms.map(|old| format!("  {:.2}× the old time", median_ms / old)).unwrap_or_default();
            format!("\n{name:<23} {median_ms:>9.2} {p99_ms:>8.2} {cpu_ms:>8.2} {gpu_ms:>8} {draw_calls:>6} {uploaded_bytes:>9} {damaged_pixels:>11}{ratio}")
        });
        format!("{}\n\n{heading}{}", self.adapter, String::from_iter(rows))
    }
}
