//! Builds the benchmarks of another commit, without touching the user's checkout.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use super::settings::Settings;

const HARNESS: &str = "benches/harness";
/// What this harness needs beyond the dependencies of one that has no workers.
const ADDED: &str = r#"
[dev-dependencies.csv]
version = "1"
[dev-dependencies.plotters]
version = "0.3"
default-features = false
features = ["svg_backend"]
[dev-dependencies.serde_json]
version = "1"
[dev-dependencies.tempfile]
version = "3"
default-features = false
"#;

/// The benchmark binary of the commit that the user called `name`.
pub fn build(name: &str, settings: &Settings) -> io::Result<PathBuf> {
    let explain = |error| io::Error::other(format!("LEASTWAY_AGAINST is {name:?}, but {error}"));
    let tree = check_out(name, settings).map_err(explain)?;
    eprintln!("note: building {name} in {}", settings.builds.display());
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(tree).args(["bench", "--no-run", "--bench", "compare", "--target-dir"]);
    cargo.arg(settings.builds.join("target")).arg("--message-format=json-render-diagnostics");
    let messages = output(&mut cargo, "its benchmarks do not build").map_err(explain)?;
    let binary = messages.lines().find_map(|line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        let path = message["executable"].as_str().map(PathBuf::from);
        path.filter(|_| message["target"]["name"] == "compare")
    });
    binary.ok_or_else(|| explain(io::Error::other("cargo built no benchmark")))
}

/// A folder with the files of the commit. Files that are right already are left alone, so that
/// cargo has nothing to build the second time.
fn check_out(name: &str, settings: &Settings) -> io::Result<PathBuf> {
    let [tree, index, stamp] = ["tree", "index", "commit"].map(|name| settings.builds.join(name));
    let git = |args: &[&str], failure| {
        let mut git = Command::new("git");
        output(
            git.current_dir(&settings.repository).env("GIT_INDEX_FILE", &index).args(args),
            failure,
        )
    };
    let revision = format!("{name}^{{commit}}");
    let args = ["rev-parse", "--verify", "--quiet", "--end-of-options", &revision];
    let commit = git(&args, "git knows no such commit")?;
    let worker = format!("{HARNESS}/worker.rs");
    let has_workers = !git(&["ls-tree", &commit, &worker], "git cannot read it")?.is_empty();

    if fs::read_to_string(&stamp).ok().as_ref() != Some(&commit) {
        fs::remove_file(&stamp).ok();
        fs::remove_dir_all(&tree).ok();
        fs::create_dir_all(&tree)?;
        git(&["read-tree", &commit], "git cannot read it")?;
        let prefix = format!("--prefix={}/", tree.display());
        git(&["checkout-index", "--all", &prefix], "git cannot check it out")?;
        if !has_workers {
            let manifest = tree.join("benches/Cargo.toml");
            let text = fs::read_to_string(&manifest);
            let text = text.map_err(|_| io::Error::other("it is older than release 0.2"))?;
            fs::write(manifest, text + ADDED)?;
        }
        fs::write(stamp, commit)?;
    }
    // Such a commit keeps its own library and comparisons, and borrows this harness to run them.
    if !has_workers {
        copy_changes(&settings.repository.join(HARNESS), &tree.join(HARNESS))?;
    }
    Ok(tree)
}

fn copy_changes(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        let bytes = fs::read(from.join(&name))?;
        if fs::read(to.join(&name)).ok().as_ref() != Some(&bytes) {
            fs::write(to.join(name), bytes)?;
        }
    }
    Ok(())
}

/// What `command` prints. Its standard error is ours.
fn output(command: &mut Command, failure: &str) -> io::Result<String> {
    let output = command.stderr(Stdio::inherit()).output().map_err(|error| {
        io::Error::other(format!("{:?} cannot be run: {error}", command.get_program()))
    })?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).trim().into()),
        false => Err(io::Error::other(failure)),
    }
}
