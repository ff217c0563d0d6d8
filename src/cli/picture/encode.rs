//! Turns canvases into the bytes of a PNG or a GIF.

use anyhow::{Context, Result};

use super::Frames;
use super::canvas::Canvas;

/// How coarsely colours are sampled, from 1 to 30, in a frame that has more than a GIF allows.
const QUANTISER_SPEED: i32 = 10;

pub fn png(canvas: &Canvas) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, canvas.width as u32, canvas.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    // Flat colours repeat exactly, and filtering would hide that from the compressor.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(canvas.pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

/// A GIF that loops. Each frame stores only the pixels that differ from the one before.
pub fn gif(frames: Frames<'_>) -> Result<Vec<u8>> {
    let mut frames = frames.peekable();
    let (first, _) = frames.peek().context("there is nothing to animate")?;
    let (width, height) = (first.width.try_into()?, first.height.try_into()?);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut before = None;
    for (canvas, delay) in frames {
        encoder.write_frame(&gif::Frame { delay, ..changes(before.as_ref(), &canvas) })?;
        before = Some(canvas);
    }
    Ok(encoder.into_inner()?)
}

/// The smallest rectangle that holds every change, transparent where nothing changed.
fn changes(before: Option<&Canvas>, now: &Canvas) -> gif::Frame<'static> {
    let width = now.width as usize;
    let changed = |index: usize| before.is_none_or(|old| old.pixels[index] != now.pixels[index]);
    let (left, top, right, bottom) = (0..now.pixels.len())
        .filter(|&index| changed(index))
        .map(|index| (index % width, index / width, index % width, index / width))
        .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)))
        .unwrap_or_default();
    let mut rgba: Vec<u8> = (top..=bottom)
        .flat_map(|y| y * width + left..=y * width + right)
        .flat_map(|index| match now.pixels[index] {
            [red, green, blue] if changed(index) => [red, green, blue, u8::MAX],
            _ => [0; 4],
        })
        .collect();
    // The whole canvas fits 16 bits each way, so every part of it does.
    let size = ((right - left + 1) as u16, (bottom - top + 1) as u16);
    gif::Frame {
        left: left as u16,
        top: top as u16,
        dispose: gif::DisposalMethod::Keep,
        ..gif::Frame::from_rgba_speed(size.0, size.1, &mut rgba, QUANTISER_SPEED)
    }
}
