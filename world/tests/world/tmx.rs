//! Maps as Tiled writes them.

use std::io::Write;

use base64::Engine;

pub const HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

pub fn map(attributes: &str, [width, height]: [usize; 2], body: &str) -> String {
    format!(
        "{HEAD}\n<map version=\"1.8\" width=\"{width}\" height=\"{height}\" {attributes}>\n{body}\n</map>\n"
    )
}

pub const SQUARE: &str = r#"orientation="orthogonal" tilewidth="16" tileheight="16""#;

pub fn csv(gids: &[u32]) -> String {
    Vec::from_iter(gids.iter().map(u32::to_string)).join(",")
}

const NOTE: &str = "<properties><property name=\"note\">text in an element</property></properties>";

pub fn layer(attributes: &str, width: usize, gids: &[u32]) -> String {
    let height = gids.len() / width;
    format!(
        "<layer {attributes} width=\"{width}\" height=\"{height}\">{NOTE}<data encoding=\"csv\">\n{}\n</data></layer>",
        csv(gids)
    )
}

pub fn base64(compression: &str, gids: &[u32]) -> std::io::Result<String> {
    let (bytes, level) =
        (Vec::from_iter(gids.iter().flat_map(|gid| gid.to_le_bytes())), flate2::Compression::fast());
    let mut packed = Vec::new();
    match compression {
        "gzip" => flate2::write::GzEncoder::new(&mut packed, level).write_all(&bytes)?,
        "zlib" => flate2::write::ZlibEncoder::new(&mut packed, level).write_all(&bytes)?,
        "zstd" => packed = zstd::encode_all(&bytes[..], 1)?,
        _ => packed = bytes,
    }
    let compression =
        if compression.is_empty() { String::new() } else { format!("compression=\"{compression}\"") };
    Ok(format!(
        "<data encoding=\"base64\" {compression}>\n  {}\n</data>",
        base64::engine::general_purpose::STANDARD.encode(packed)
    ))
}

/// `#` is solid, `=` the same drawn by hand in two halves, `/` a slope, `-` a one-way platform, `^` a trigger, `o` a coin.
pub const TILESET: &str = r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="8" columns="8">
 <image source="tiles.png" width="128" height="16"/>
 <tile id="0"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
 <tile id="1"><objectgroup>
  <object id="1" x="0.1" y="-0.2" width="8" height="16.1"/><object id="2" x="7" y="0.2" width="8.8" height="9"/>
 </objectgroup></tile>
 <tile id="2"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup></tile>
 <tile id="3"><properties><property name="one_way" type="bool" value="true"/></properties>
  <objectgroup><object id="1" name="plank" x="0" y="0" width="16" height="4"/></objectgroup></tile>
 <tile id="4" type="spikes"><properties><property name="solid" type="bool" value="true"/>
  <property name="trigger" type="bool" value="true"/><property name="event" value="ouch"/></properties></tile>
 <tile id="5" type="Gold Coin"><properties><property name="health.now" type="int" value="5"/></properties></tile>
</tileset>"#;

/// A backslash is a mirrored slope.
pub fn drawn(rows: &[&str], more: &str) -> String {
    let gid = |sign| if sign == '\\' { 3 | 1 << 31 } else { " #=/-^o".find(sign).unwrap_or(0) as u32 };
    let gids = Vec::from_iter(rows.concat().chars().map(gid));
    map(
        SQUARE,
        [rows[0].len(), rows.len()],
        &format!("{TILESET}\n{}\n{more}", layer("id=\"1\" name=\"ground\"", rows[0].len(), &gids)),
    )
}
