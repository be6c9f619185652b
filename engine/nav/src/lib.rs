//! Walkmesh topology and edits, generation and path queries.
