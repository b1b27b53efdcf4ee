//! What holds for every route: who may call it, from where, and with how much.

mod access;
mod cast;
mod limits;
mod markup;
mod routes;
mod table;
