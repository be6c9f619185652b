//! Parsing the nodes of a large file on every core.

use std::{num::NonZero, thread};

use super::records::{FileRecord, NodeRecord, options};

/// Less text than this is not worth a thread.
const SMALLEST_SHARE: usize = 256 << 10;
/// These are as the writer lays a file out.
const LIST_START: &str = "\n    nodes: [";
const NODE_START: &str = "\n        (id: ";
const LIST_END: &str = "\n    ],\n";

/// `None` means that the file must be parsed whole: it is small, is laid out otherwise, or has an error.
///
/// A cut inside a string, a comment or a node leaves a share that does not parse, so it never
/// changes what a file means.
pub(super) fn parse_in_parallel(text: &str) -> Option<FileRecord> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    parse_in_shares(text, cores.min(text.len() / SMALLEST_SHARE))
}

fn parse_in_shares(text: &str, count: usize) -> Option<FileRecord> {
    let (head, rest) = text
        .split_once(LIST_START)
        .filter(|(head, _)| count > 1 && !head.contains(['"', '/', '#']))?;
    let (mut list, tail) = rest.split_once(LIST_END)?;
    let shares = (1..=count).rev().map(|left| {
        let least = list.ceil_char_boundary(list.len() / left);
        let end = list[least..]
            .find(NODE_START)
            .map_or(list.len(), |more| least + more);
        let share;
        (share, list) = list.split_at(end);
        share
    });
    thread::scope(|scope| {
        let parse = |share: &str| {
            options()
                .from_str::<Vec<NodeRecord>>(&format!("[{share}\n]"))
                .ok()
        };
        let workers = Vec::from_iter(shares.map(|share| scope.spawn(move || parse(share))));
        let mut file: FileRecord = options()
            .from_str(&[head, LIST_START, LIST_END, tail].concat())
            .ok()?;
        for worker in workers {
            file.nodes.append(&mut worker.join().ok()??);
        }
        Some(file)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_shares_gives_the_nodes_in_order_and_a_comment_is_never_read() {
        let text = str::from_utf8(maquette_assets::sample("courtyard").unwrap()).unwrap();
        let ids = |file: FileRecord| Vec::from_iter(file.nodes.iter().map(|node| node.id));
        let expected = ids(options().from_str(text).unwrap());
        for count in [2, 3, 200] {
            assert_eq!(ids(parse_in_shares(text, count).unwrap()), expected);
        }
        let commented = text
            .replacen(NODE_START, &format!("/*{NODE_START}"), 1)
            .replacen(LIST_END, &format!("*/{LIST_END}"), 1);
        assert!(parse_in_shares(&commented, 3).is_none());
    }
}
