//! The report's colours. The named hues are Okabe and Ito's, which stay apart under colour blindness.

use plotters::style::RGBColor;

pub const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub const MUTED: RGBColor = RGBColor(0x66, 0x66, 0x66);
pub const GREY: RGBColor = RGBColor(0x99, 0x99, 0x99);
pub const GRID: RGBColor = RGBColor(0xdd, 0xdd, 0xdd);
pub const SHADE: RGBColor = RGBColor(0xee, 0xee, 0xee);

pub const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
pub const GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub const PURPLE: RGBColor = RGBColor(0xcc, 0x79, 0xa7);
pub const ORANGE: RGBColor = RGBColor(0xe6, 0x9f, 0x00);
pub const SKY: RGBColor = RGBColor(0x56, 0xb4, 0xe9);

/// For series that are not contestants, in order.
pub const SERIES: [RGBColor; 7] = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK];

/// For hash functions, and for the contestants that do not stand for one of the four families. They
/// are far apart in Oklab, the first ones most, and dark enough for text on white.
#[rustfmt::skip]
pub const DISTINCT: [RGBColor; 36] = [
    rgb(0x880077), rgb(0xee5599), rgb(0x664433), rgb(0xbb77ff), rgb(0x5533bb), rgb(0x887700),
    rgb(0xaa1133), rgb(0x22aaff), rgb(0x006600), rgb(0x8866aa), rgb(0x005555), rgb(0x77aa00),
    rgb(0x6677ee), rgb(0x444477), rgb(0x996666), rgb(0xbb44aa), rgb(0x33aabb), rgb(0x9999dd),
    rgb(0xcc88aa), rgb(0xff6666), rgb(0xbb8855), rgb(0x0044aa), rgb(0x994400), rgb(0x447777),
    rgb(0x99aa66), rgb(0x994477), rgb(0x448800), rgb(0x555500), rgb(0x8855dd), rgb(0xcc5566),
    rgb(0x8833aa), rgb(0x6688aa), rgb(0x0066dd), rgb(0x00bb66), rgb(0x778866), rgb(0x5555aa),
];

const fn rgb(hex: u32) -> RGBColor {
    let [_, red, green, blue] = hex.to_be_bytes();
    RGBColor(red, green, blue)
}

/// `#rrggbb`.
pub fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}
