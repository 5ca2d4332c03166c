//! What the page does not show at first goes into it compressed, for its script to unpack.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

/// `text` through gzip and Base64.
pub(super) fn pack(text: &str) -> String {
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    let packed = packed.write_all(text.as_bytes()).and_then(|()| packed.finish());
    BASE64_STANDARD.encode(packed.expect("writing to memory cannot fail"))
}

/// `csv` as a packed JSON array of columns, which compress to half the size of lines. Each field
/// keeps the comma or the newline that ends it, so any text comes back whole.
pub(super) fn pack_columns(csv: &str) -> String {
    let mut columns = Vec::<String>::new();
    for (index, field) in
        csv.split_inclusive('\n').flat_map(|line| line.split_inclusive(',').enumerate())
    {
        columns.resize_with(columns.len().max(index + 1), String::new);
        columns[index] += field;
    }
    pack(&serde_json::Value::from(columns).to_string())
}
