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
pub const RIVALS: [RGBColor; 13] = [
    RGBColor(0x88, 0x22, 0x55),
    RGBColor(0x2b, 0x9c, 0xd8),
    RGBColor(0x80, 0x80, 0x1a),
    RGBColor(0x7b, 0x4f, 0xc9),
    RGBColor(0x8c, 0x56, 0x3b),
    RGBColor(0xd6, 0x4f, 0x9e),
    RGBColor(0x11, 0x66, 0x33),
    RGBColor(0x33, 0x22, 0x88),
    RGBColor(0xc4, 0x1e, 0x3a),
    RGBColor(0x1f, 0x8f, 0x99),
    RGBColor(0x55, 0x66, 0x77),
    RGBColor(0x66, 0xa6, 0x1e),
    INK,
];

/// `#rrggbb`.
pub fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}
