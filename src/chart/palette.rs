//! The report's colours. The hues are Okabe and Ito's, which stay apart under colour blindness.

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

/// For hash functions, and for contestants that are not of this project's four families.
pub const RIVALS: [RGBColor; 24] = [
    rgb(0x882255),
    rgb(0x2b9cd8),
    rgb(0x80801a),
    rgb(0x7b4fc9),
    rgb(0x8c563b),
    rgb(0xd64f9e),
    rgb(0x116633),
    rgb(0x332288),
    rgb(0x1f8f99),
    rgb(0xc41e3a),
    rgb(0x556677),
    rgb(0x66a61e),
    rgb(0x222222),
    rgb(0xa020a0),
    rgb(0xb08a55),
    rgb(0x3d5afe),
    rgb(0xe07a7a),
    rgb(0x005050),
    rgb(0x9a8fd8),
    rgb(0x5c3a00),
    rgb(0x6aa88a),
    rgb(0xff2d78),
    rgb(0x7f9bb3),
    rgb(0xb5a800),
];

const fn rgb(hex: u32) -> RGBColor {
    let [_, red, green, blue] = hex.to_be_bytes();
    RGBColor(red, green, blue)
}

/// `#rrggbb`.
pub fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}
