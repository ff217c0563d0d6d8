//! Chiton, through the public API, against a plain Dijkstra that shares none of its code.

mod engines;
mod limits;
mod periodic;
mod reference;
mod routes;
