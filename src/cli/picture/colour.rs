//! The colours of every picture.
//!
//! Colour-blind people can tell them apart: ramps run from dark to light, a route is warm on cool
//! with a dark edge, and amphipods wear their letters as well as their colours.

/// Red, green and blue.
pub type Colour = [u8; 3];

pub const BLACK: Colour = [0, 0, 0];
pub const NIGHT: Colour = [13, 17, 28];
pub const ROCK: Colour = [44, 53, 74];
pub const WALL: Colour = [76, 87, 114];
pub const STEEL: Colour = [128, 143, 172];
pub const WHITE: Colour = [240, 243, 248];
pub const AMBER: Colour = [255, 176, 32];
pub const ORCHID: Colour = [214, 92, 214];

/// From deep blue to pale aqua, for what spreads.
const WATER: [Colour; 5] =
    [[48, 62, 160], [30, 108, 196], [28, 156, 208], [84, 202, 214], [186, 240, 232]];
/// Few enough that a GIF frame holds them exactly.
const WATER_SHADES: f32 = 96.0;

/// Okabe and Ito's palette, with grey for its black.
pub const PODS: [Colour; 8] = [
    [240, 228, 66],
    [86, 180, 233],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [40, 130, 200],
    [200, 200, 200],
];

/// The colour that is `share` of the way from one to the other.
pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    let between = |a: u8, b: u8| f32::from(a) + (f32::from(b) - f32::from(a)) * share;
    std::array::from_fn(|channel| between(from[channel], to[channel]).round() as u8)
}

/// The water ramp, from 0 for the darkest to 1 for the lightest.
pub fn water(share: f32) -> Colour {
    let last = WATER.len() - 1;
    let place = (share.clamp(0.0, 1.0) * WATER_SHADES).round() / WATER_SHADES * last as f32;
    let stop = (place as usize).min(last - 1);
    mix(WATER[stop], WATER[stop + 1], place - stop as f32)
}
