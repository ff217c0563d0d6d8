//! Reads the maps of ROS: a few lines of YAML that name a picture, and say which greys are free.

use std::collections::BTreeMap;

use encoding_rs::UTF_8;
use saphyr_parser::{Event, Parser};

use super::{Beside, Source};
use crate::raster::map::crs::Crs;
use crate::raster::read::size::{Room, broken};
use crate::raster::read::{Pixels, pgm, png};
use crate::raster::{Place, Raster, Rules, Unit};
use crate::text::{ParseError, Signature};

const MAX_YAML_BYTES: usize = 1 << 20;

pub(super) fn read(
    bytes: &[u8],
    source: Source<'_>,
    room: &mut Room<'_>,
) -> Result<(Raster<'static>, Option<Place>), ParseError> {
    let yaml = Yaml::parse(bytes)?;
    let name = yaml.word("image").filter(|name| !name.is_empty()).ok_or_else(|| lacks("image"))?;
    let [side] = yaml
        .numbers("resolution")
        .filter(|side| side[0] > 0.0)
        .ok_or_else(|| lacks("resolution above 0"))?;
    let [x, y, yaw] = yaml.numbers("origin").ok_or_else(|| lacks("origin of x, y and yaw"))?;
    let [free, occupied] = ["free_thresh", "occupied_thresh"].map(|key| {
        let share = yaml.numbers(key).map(|[share]| share).filter(|it| (0.0..=1.0).contains(it));
        share.ok_or_else(|| lacks(&format!("{key} from 0 to 1")))
    });
    let most = free?.min(occupied?);
    let is_negated = match yaml.word("negate").map(str::to_ascii_lowercase).as_deref() {
        None | Some("0" | "false") => false,
        Some("1" | "true") => true,
        _ => return Err(lacks("negate of 0 or 1")),
    };
    let is_raw = match yaml.word("mode").map(str::to_ascii_lowercase).as_deref() {
        None | Some("trinary" | "scale") => false,
        Some("raw") => true,
        _ => return Err(lacks("mode of trinary, scale or raw")),
    };
    if is_raw && is_negated {
        return Err(ParseError::new("ROS 1 and ROS 2 disagree about a raw map with negate"));
    }

    let in_image = |cause: &str| format!("its image, {}: {cause}", ParseError::quote(name));
    let file = source.files().bytes(Beside::Named(name))?.ok_or_else(|| {
        ParseError::new(in_image("there is no such file"))
            .with_hint("a ROS map names its image from the folder of its own .yaml")
    })?;
    room.count::<u8>(file.len())?;
    let decoded = match Signature::of(&file) {
        Some(Signature::Png) => png::decode(&file, Some(Pixels::Levels), room),
        Some(Signature::Pgm) => pgm::decode(&file, Some(Pixels::Levels), room),
        _ => Err(ParseError::new("this is no PGM or PNG picture").with_hint("save it as one")),
    };
    let (picture, _) = decoded.map_err(|error| error.reworded(in_image))?;
    let (size, white) = (picture.size, u64::from(picture.brightest));
    let open = picture.open_where(room, |colour, opacity| {
        let light: u64 = colour.iter().sum();
        let occupancy = if is_negated { light } else { 3 * white - light };
        match is_raw {
            true => light == 0,
            false => opacity == white && occupancy as f64 / (3 * white) as f64 <= most,
        }
    })?;
    room.release(file)?;

    // The origin is the lower left corner, and the map is turned about it.
    let (sine, cosine) = (libm::sin(yaw), libm::cos(yaw));
    let (along, up, rows) = (side * cosine, side * sine, size.rows as f64);
    let transform = [x - up * rows, along, up, y + along * rows, up, -along];
    let crs = Crs { unit: Some(Unit::Metre), ..Crs::default() };
    let place = Place::new((size.rows, size.columns), transform, crs)?;
    Ok((open.with_rules(Rules::eight().corner_cutting(false)), Some(place)))
}

fn lacks(what: &str) -> ParseError {
    ParseError::new(format!("this ROS map has no {what}"))
}

/// The word, or the list of words, for each key at the top of a document.
struct Yaml(BTreeMap<String, Vec<String>>);

impl Yaml {
    fn parse(bytes: &[u8]) -> Result<Self, ParseError> {
        if bytes.len() > MAX_YAML_BYTES {
            return Err(ParseError::new("this is like a ROS map, but is over 1 MiB of YAML"));
        }
        let (text, mut keys) = (UTF_8.decode(bytes).0, BTreeMap::new());
        let (mut depth, mut words) = (0, Vec::new());
        let mut is_key = true;
        for event in Parser::new_from_str(&text) {
            match event.map_err(|cause| broken("ROS map", cause))?.0 {
                Event::MappingStart(..) | Event::SequenceStart(..) => {
                    depth += 1;
                    continue;
                }
                Event::MappingEnd | Event::SequenceEnd => depth -= 1,
                Event::Scalar(word, ..) => words.push(word.into_owned()),
                Event::Alias(_) => words.push(String::new()),
                _ => continue,
            }
            // A key or a value of the top mapping has ended.
            if depth == 1 {
                is_key = !is_key;
                if is_key && !words.is_empty() {
                    let key = words.remove(0);
                    let twice =
                        broken("ROS map", format_args!("it has {} twice", ParseError::quote(&key)));
                    keys.insert(key, std::mem::take(&mut words)).map_or(Ok(()), |_| Err(twice))?;
                }
            }
        }
        Ok(Self(keys))
    }

    fn word(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|words| if let [word] = &words[..] { &word[..] } else { "" })
    }

    fn numbers<const N: usize>(&self, key: &str) -> Option<[f64; N]> {
        let number = |word: &String| word.parse().ok().filter(|number: &f64| number.is_finite());
        self.0.get(key)?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}
