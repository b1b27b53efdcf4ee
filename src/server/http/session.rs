//! Sessions: the cookie, its store, and who it stands for.
