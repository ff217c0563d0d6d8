//! A map's coordinate system, as the keys of a GeoTIFF and as the text of a `.prj` file.
//!
//! Only its unit and its code are understood. The rest is carried to the outputs as it came.

const MODEL: u16 = 1024;
const CELL_IS: u16 = 1025;
const GEOGRAPHIC_CODE: u16 = 2048;
const PROJECTED_CODE: u16 = 3072;
const PROJECTED_NAME: u16 = 3073;
const LINEAR_UNIT: u16 = 3076;
const USER_DEFINED: u16 = 32767;
/// The tag that holds the text of keys.
const IN_TEXT: u16 = 34737;
/// ArcGIS and GDAL put this before the whole text of a system that has no code.
const ESRI_TEXT: &str = "ESRI PE String = ";

/// The unit of a map's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// The metre.
    Metre,
    /// The kilometre.
    Kilometre,
    /// The international foot.
    Foot,
    /// The US survey foot, of 1200/3937 metres.
    SurveyFoot,
    /// An angle of longitude and latitude, which is no fixed length.
    Degree,
}

/// Each unit of length, with its code in a GeoTIFF and its metres.
const LENGTHS: [(Unit, u16, f64); 4] = [
    (Unit::Metre, 9001, 1.0),
    (Unit::Kilometre, 9036, 1000.0),
    (Unit::Foot, 9002, 0.3048),
    (Unit::SurveyFoot, 9003, 1200.0 / 3937.0),
];

impl Unit {
    /// The name in the singular, such as `metre`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Metre => "metre",
            Self::Kilometre => "kilometre",
            Self::Foot => "foot",
            Self::SurveyFoot => "US survey foot",
            Self::Degree => "degree",
        }
    }
}

/// The three tags in which a GeoTIFF keeps its keys.
#[derive(Clone, Debug, Default)]
pub(in crate::raster) struct Keys {
    /// A header, and then for each key its number, the tag that holds it, a count and a value.
    pub(in crate::raster) directory: Vec<u16>,
    pub(in crate::raster) doubles: Vec<f64>,
    pub(in crate::raster) text: Vec<u8>,
}

impl Keys {
    fn entries(&self) -> impl Iterator<Item = &[u16; 4]> {
        self.directory.as_chunks().0.iter().skip(1)
    }

    fn get(&self, key: u16) -> Option<u16> {
        self.entries().find(|entry| entry[..2] == [key, 0]).map(|entry| entry[3])
    }

    /// Whether the file's points are the centres of cells, and not their corners.
    pub(in crate::raster) fn is_centred(&self) -> bool {
        self.get(CELL_IS) == Some(2)
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::raster) struct Crs {
    pub(in crate::raster) unit: Option<Unit>,
    pub(in crate::raster) epsg: Option<u32>,
    /// They always say that points are the corners of cells.
    pub(in crate::raster) keys: Option<Keys>,
    pub(in crate::raster) text: Option<String>,
}

impl Crs {
    /// The system that a GeoTIFF's keys give, if they give any.
    pub(in crate::raster) fn of_keys(mut keys: Keys) -> Option<Self> {
        let has = |numbers: std::ops::Range<u16>| keys.entries().any(|it| numbers.contains(&it[0]));
        let (is_projected, is_on_earth) = (has(3072..4096), has(2048..3072));
        let is_in_degrees = match keys.get(MODEL) {
            Some(1) => false,
            Some(2) => true,
            _ if is_projected || is_on_earth => !is_projected,
            _ => return None,
        };
        let code = keys.get(if is_in_degrees { GEOGRAPHIC_CODE } else { PROJECTED_CODE });
        let length = LENGTHS.iter().find(|length| Some(length.1) == keys.get(LINEAR_UNIT));
        let unit = if is_in_degrees { Some(Unit::Degree) } else { length.map(|length| length.0) };
        // A key for the unit overrides the code's own, and zones of UTM are in metres.
        let epsg = code.filter(|code| (1..USER_DEFINED).contains(code)).map(u32::from);
        let known = epsg.and_then(text_of);
        let is_changed =
            known.is_some() && !matches!(unit, None | Some(Unit::Metre | Unit::Degree));
        let epsg = epsg.filter(|_| !is_changed);

        let text = String::from_utf8_lossy(&keys.text);
        let given = text.split_once(ESRI_TEXT).and_then(|(_, rest)| rest.split('|').next());
        let written = given.or(known.as_deref().filter(|_| !is_changed)).map(Self::of_text);
        let written = written.unwrap_or_default();
        let unit =
            if written.unit == Some(Unit::Degree) { written.unit } else { unit.or(written.unit) };

        let entries = keys.directory.as_chunks_mut::<4>().0.iter_mut().skip(1);
        entries.filter(|entry| entry[..2] == [CELL_IS, 0]).for_each(|entry| entry[3] = 1);
        Some(Self { unit, epsg: epsg.or(written.epsg), keys: Some(keys), text: written.text })
    }

    /// The system in a `.prj` file: well-known text, or the lines that ArcInfo wrote.
    pub(in crate::raster) fn of_text(text: &str) -> Self {
        let text = text.trim();
        let plain: String = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        // The unit of heights comes after that of the plane.
        let plane = ["VERTCS[", "VERT_CS[", "VERTCRS[", "TARGETCRS["]
            .iter()
            .fold(&plain[..], |text, word| text.split(word).next().unwrap_or(text));
        let has = |words: &[&str]| words.iter().any(|word| plane.contains(word));
        let is_flat = has(&["PROJCS[", "PROJCRS[", "LOCAL_CS[", "ENGCRS["]);
        let is_round = !is_flat && has(&["GEOGCS[", "GEOGCRS[", "GEODCRS["]);
        let unit = if is_round || has(&["PROJECTIONGEOGRAPHIC", "+PROJ=LONGLAT", "+PROJ=LATLONG"]) {
            Some(Unit::Degree)
        } else if is_flat {
            length_in(plane)
        } else {
            has(&["UNITSMETER"])
                .then_some(Unit::Metre)
                .or(has(&["UNITSFEET"]).then_some(Unit::SurveyFoot))
        };
        let epsg = code_in(&plain).filter(|_| plane.len() == plain.len());
        let keys = (is_flat || is_round).then(|| keys_of(text, epsg, unit)).flatten();
        Self { unit, epsg, keys, text: Some(text.to_owned()).filter(|text| !text.is_empty()) }
    }
}

/// The last unit in well-known text, which is that of its coordinates.
fn length_in(text: &str) -> Option<Unit> {
    let metres: f64 = text.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?.parse().ok()?;
    LENGTHS.iter().find(|length| (length.2 / metres - 1.0).abs() < 5e-7).map(|length| length.0)
}

/// The code of a whole system, which closes its well-known text. Those of its parts lie deeper.
fn code_in(text: &str) -> Option<u32> {
    text.strip_suffix("]]")?.rsplit_once("[\"EPSG\",")?.1.trim_matches('"').parse().ok()
}

/// Keys that name a system by its code, or else hold its whole text.
fn keys_of(text: &str, epsg: Option<u32>, unit: Option<Unit>) -> Option<Keys> {
    let code = epsg.filter(|&code| code < USER_DEFINED.into()).map(|code| code as u16);
    let (mut keys, is_in_degrees) = (Keys::default(), unit == Some(Unit::Degree));
    let (model, system) = match code {
        Some(code) if is_in_degrees => (2, [GEOGRAPHIC_CODE, 0, 1, code]),
        Some(code) => (1, [PROJECTED_CODE, 0, 1, code]),
        None => {
            let line: String = text.lines().map(str::trim).collect();
            keys.text = format!("{ESRI_TEXT}{}|", line.replace('|', " ")).into_bytes();
            (USER_DEFINED, [PROJECTED_NAME, IN_TEXT, keys.text.len().try_into().ok()?, 0])
        }
    };
    let mut entries = vec![[1, 1, 0, 0], [MODEL, 0, 1, model], [CELL_IS, 0, 1, 1], system];
    let length = LENGTHS.iter().find(|length| Some(length.0) == unit);
    entries.extend(length.map(|length| [LINEAR_UNIT, 0, 1, length.1]));
    entries[0][3] = entries.len() as u16 - 1;
    keys.directory = entries.into_flattened();
    Some(keys)
}

/// The `.prj` text of the commonest codes, which follows from the number. Any other would need
/// EPSG's whole database.
fn text_of(code: u32) -> Option<String> {
    const WGS: &str = "\"WGS_1984\",6378137.0,298.257223563";
    const GRS: &str = "\"GRS_1980\",6378137.0,298.257222101";
    let (name, datum, spheroid) = match code {
        4326 | 32601..=32660 | 32701..=32760 => ("WGS_1984", "WGS_1984", WGS),
        26901..=26923 => ("NAD_1983", "North_American_1983", GRS),
        25828..=25837 => ("ETRS_1989", "ETRS_1989", GRS),
        _ => return None,
    };
    let earth = format!(
        "GEOGCS[\"GCS_{datum}\",DATUM[\"D_{datum}\",SPHEROID[{spheroid}]],\
         PRIMEM[\"Greenwich\",0.0],UNIT[\"Degree\",0.0174532925199433]]"
    );
    if code == 4326 {
        return Some(earth);
    }
    let (zone, (half, northing)) = (code % 100, if code > 32700 { ('S', 1e7) } else { ('N', 0.0) });
    let meridian = f64::from(zone) * 6.0 - 183.0;
    Some(format!(
        "PROJCS[\"{name}_UTM_Zone_{zone}{half}\",{earth},PROJECTION[\"Transverse_Mercator\"],\
         PARAMETER[\"False_Easting\",500000.0],PARAMETER[\"False_Northing\",{northing:.1}],\
         PARAMETER[\"Central_Meridian\",{meridian:.1}],PARAMETER[\"Scale_Factor\",0.9996],\
         PARAMETER[\"Latitude_Of_Origin\",0.0],UNIT[\"Meter\",1.0]]"
    ))
}
