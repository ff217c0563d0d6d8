//! Opens the files that go with a map, for the library's reader.

use std::io;
use std::path::{Path, PathBuf};

use leastway::raster::Beside;

use crate::cli::input::Input;
use crate::cli::solve::Options;

/// The bytes of a file beside `map`, if there is one. No output may then replace it.
pub(super) fn open(
    map: &Input,
    file: Beside<'_>,
    options: &Options,
) -> io::Result<Option<Vec<u8>>> {
    // Only regular files count, since a map could name a pipe or a device that never ends.
    let Some(path) = paths(map.file.as_deref(), file).into_iter().find(|path| path.is_file())
    else {
        return Ok(None);
    };
    let input = options.input("the map", &path).and_then(|()| Input::read(&path));
    input.map(|input| Some(input.bytes)).map_err(|error| io::Error::other(format!("{error:#}")))
}

/// Where the file may be. Windows programs may have written its extension in capitals.
fn paths(map: Option<&Path>, file: Beside<'_>) -> Vec<PathBuf> {
    let cases = |extension: &str| [extension.to_owned(), extension.to_ascii_uppercase()];
    match (map, file) {
        (_, Beside::Named(name)) => {
            let folder = map.and_then(Path::parent).filter(|folder| *folder != "");
            vec![folder.unwrap_or(".".as_ref()).join(name)]
        }
        (Some(map), Beside::Replacing(end)) => cases(end).map(|it| map.with_extension(it)).into(),
        (Some(map), Beside::Adding(end)) => {
            cases(end).map(|it| map.with_added_extension(it)).into()
        }
        (None, _) => Vec::new(),
    }
}
