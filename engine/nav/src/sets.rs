//! Disjoint sets of small integers.

/// Each set is known by its lowest member.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn lowest(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let above = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = above;
            member = above;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.lowest(a), self.lowest(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Sorts some members into their sets, keeping their order.
    pub fn groups(&mut self, members: impl IntoIterator<Item = u32>) -> Vec<Vec<u32>> {
        let (mut groups, mut places) = (Vec::<Vec<u32>>::new(), vec![usize::MAX; self.0.len()]);
        for member in members {
            let place = &mut places[self.lowest(member) as usize];
            if *place == usize::MAX {
                *place = groups.len();
                groups.push(Vec::new());
            }
            groups[*place].push(member);
        }
        groups
    }
}
