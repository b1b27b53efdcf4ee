//! The headers that protect pages, and the guard against cross-site posts.
