//! The strategies, through their public types.

#![cfg(not(loom))]

mod allocator;
mod godot;
mod seeded;
mod tables;
mod unreal;
