//! The strategies, through their public types.

#![cfg(not(loom))]

mod allocator;
#[cfg(feature = "engines")]
mod godot;
#[cfg(feature = "peers")]
mod peers;
#[cfg(feature = "recorder")]
mod recorder;
mod seeded;
mod tables;
#[cfg(feature = "engines")]
mod unreal;
