//! Finding a file's records, and naming them.

use rustc_hash::FxHashSet;

use crate::tree::Failure;

/// Follows an index into one of the file's lists. `user` is the place that holds the index.
pub fn find<'a, T>(
    list: &'a [T],
    list_name: &str,
    index: usize,
    user: impl FnOnce() -> String,
) -> Result<&'a T, Failure> {
    (list.get(index))
        .ok_or_else(|| Failure(format!("{}: there is no {list_name}[{index}]", user())))
}

/// A record's name, unless it has none worth showing.
pub fn given_name(name: &Option<String>) -> Option<&str> {
    name.as_deref().filter(|name| !name.trim().is_empty())
}

/// A name for each of some things, all different. One that has none is called by a noun and its number.
pub fn distinct_names<'a>(given: impl Iterator<Item = Option<&'a str>>, noun: &str) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let name = |(number, given): (usize, Option<&str>)| {
        let given = given.filter(|name| !name.trim().is_empty());
        let mut name = given.map_or_else(|| format!("{noun} {number}"), str::to_owned);
        while !taken.insert(name.clone()) {
            name = format!("{name} ({number})");
        }
        name
    };
    (1..).zip(given).map(name).collect()
}
