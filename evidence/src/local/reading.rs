pub(super) struct Reading {
    pub(super) wide: [f32; 3],
    pub(super) relevance: f32,
    pub(super) coverage: f32,
    pub(super) lacks_fact: bool,
}
