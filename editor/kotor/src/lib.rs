//! KotOR's formats and installations, and modules as documents.
