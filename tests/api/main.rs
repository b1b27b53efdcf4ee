//! Tests that talk HTTP to the real binary, on a real PostgreSQL. `./x test` runs them.

mod accounts;
mod automation;
mod bounds;
mod faults;
mod https;
mod jobs;
mod links;
mod moderation;
mod operations;
mod pages;
mod security;
mod serving;
mod stats;
mod support;
mod transfer;
mod workspaces;
