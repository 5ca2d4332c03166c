//! Godot 4.2's name system: the classic global table behind one mutex.
//!
//! | type | is |
//! | --- | --- |
//! | [`CowString`] | a copy-on-write UTF-32 string, hashed with [`djb2`] at every call |
//! | [`StringName`] | one reference-counted pointer into the process-wide table; equality compares pointers |
//! | [`NameTable`] | the same table as an ordinary value that implements [`Interner`](crate::Interner) |
//! | [`NodePath`] | a parsed path of `StringName`s, which a [`NodeTree`] resolves |
//!
//! ```
//! use internlab_strategies::godot::{NodePath, StringName, sname};
//!
//! let fire = StringName::from("fire");
//! assert_eq!(&fire, sname!("fire"));
//! assert_eq!(StringName::search("never interned"), None);
//!
//! let path: NodePath = "/root/Player:position:x".parse()?;
//! assert_eq!(path.names(), ["root", "Player"]);
//! assert_eq!(path.subnames(), ["position", "x"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The module is written from a description of the engine's design and shares no code with it.

mod buffer;
mod chains;
mod cow_string;
mod entry;
mod key;
mod node_path;
mod node_tree;
mod string_name;
mod table;

#[doc(inline)]
pub use crate::sname;
pub use chains::NameRef;
pub use cow_string::CowString;
pub use key::djb2;
pub use node_path::{NodePath, NodePathError};
pub use node_tree::{NodeError, NodeId, NodeTree};
pub use string_name::StringName;
pub use table::{BUCKETS, Freed, NameTable, Retained, RetainedNameTable, Retention, Table};
