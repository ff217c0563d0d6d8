//! `leastway scale`: its rows, its formats and its plot.

use crate::harness::Scratch;

#[test]
fn every_tiling_engine_and_thread_count_has_a_row() {
    let rows = Scratch::new()
        .run("scale grid --tiles 1,5 --engine sweep,radix --threads 1,2 --json")
        .objects();
    let answers: Vec<_> = rows.iter().map(|row| row["answer"].as_u64().unwrap()).collect();
    assert_eq!(answers, [[14; 4], [212; 4]].concat());
    let last = &rows[7];
    assert!(last["tiles"] == "5x5" && last["engine"] == "radix" && last["threads"] == 2, "{last}");
    assert_eq!(last["cells"], 625);
    let time = last["time_ns"].as_f64().unwrap();
    assert!(time > 0.0 && (last["ns_per_cell"].as_f64().unwrap() * 625.0 - time).abs() < 1.0);
}

#[test]
fn a_slow_row_is_repeated_and_names_its_setting() {
    let rows = Scratch::new().run("scale grid --tiles 200 --engine radix --json").objects();
    let number = |key: &str| rows[0][key].as_f64().unwrap();
    assert!(number("runs") >= 4.0);
    assert!((number("spread") + 1.0 - number("median_ns") / number("time_ns")).abs() < 1e-9);
    assert!(rows[0]["file"] == "grid" && !rows[0]["cpu"].as_str().unwrap().is_empty());
}

#[test]
fn backends_get_a_column_in_markdown_and_rows_stay_narrow() {
    let scratch = Scratch::new();
    let backends = "--backend neon,avx2,portable";
    let run =
        scratch.run(&format!("scale grid --tiles 5 --engine sweep {backends} --format markdown"));
    let lines: Vec<_> = run.text().lines().collect();
    assert!(lines[0].starts_with("grid on ") && lines[0].ends_with(", 1 thread"), "{run:?}");
    assert!(lines[2].starts_with("| tiles | cells | engine | backend | answer |"));
    assert!(lines[2..].iter().all(|line| line.matches('|').count() == 12), "{run:?}");
    assert!(run.text().contains("skipped: ") && lines[6].contains("| portable | 212 |"), "{run:?}");

    let run = scratch.run("scale grid --tiles 1,50 --engine auto");
    assert!(run.text().lines().skip(1).all(|line| line.chars().count() <= 80), "{run:?}");
}

#[test]
fn peak_memory_follows_the_cells_for_dijkstra() {
    let rows = Scratch::new().run("scale grid --tiles 300,1 --engine bucket --json").objects();
    let [large, small] = [0, 1].map(|row| rows[row]["peak_bytes"].as_u64().unwrap());
    assert!((2_250_000..10_000_000).contains(&large) && small < large / 2, "{large} and {small}");
}

#[test]
fn a_run_that_would_not_fit_is_skipped() {
    let scratch = Scratch::new();
    let args = "scale grid --engine bucket --max-memory 10MiB --format csv --tiles";
    let run = scratch.run(&format!("{args} 10000,1"));
    let lines: Vec<_> = run.text().lines().collect();
    assert_eq!(
        lines[0],
        "tiles,cells,engine,threads,used,answer,time_ns,ns_per_cell,peak_bytes,skipped,\
         backend,runs,median_ns,spread,file,cpu,cpu_ns,busy"
    );
    assert!(
        lines[1].starts_with("10000x10000,2500000000,bucket,1,,,,,,")
            && lines[1].contains("memory")
    );
    assert!(lines[2].starts_with("1x1,25,bucket,1,bucket,14,"));
    scratch.run(&format!("{args} 10000")).fails(1, "every run was skipped");
}

#[test]
fn a_run_past_the_time_limit_is_skipped() {
    let run = Scratch::new().run("scale grid --engine bucket --tiles 1000,2000 --max-seconds 0");
    assert_eq!(
        run.out.matches("skipped: this takes longer than --max-seconds").count(),
        2,
        "{run:?}"
    );
}

#[test]
fn the_plot_has_a_line_for_each_contender() {
    let scratch = Scratch::new();
    let run = scratch.run("scale grid --tiles 1,5 --engine bucket,radix --plot plot.svg");
    assert!(run.text().contains("ns/cell") && run.text().lines().count() == 6);
    let svg = String::from_utf8(scratch.read("plot.svg")).unwrap();
    assert!(svg.starts_with("<svg") && svg.trim_end().ends_with("</svg>"));
    assert!(svg.contains("grid, tiled, on ") && svg.contains("Peak memory, MiB"));
    for label in ["bucket, 1 thread", "radix, 1 thread"] {
        assert_eq!(svg.matches(label).count(), 2, "one for time and one for memory");
    }
    scratch.run("scale grid --plot plot.png").fails(2, ".svg");
}

#[test]
fn the_default_engines_answer_a_million_tiles() {
    let scratch = Scratch::with("sample", include_str!("../../inputs/chiton.txt"));
    let rows = scratch.run("scale sample --tiles 1000000 --json").objects();
    assert!(rows[0]["engine"] == "auto" && rows[0]["answer"].is_u64(), "{rows:?}");
}

#[test]
fn the_time_limit_bounds_a_whole_row() {
    // The sizes double until not one run fits, so some row has time for fewer than four.
    let tiles = "100,140,200,280,400,560,800,1100,1600,2200,3200,4500";
    let run = Scratch::new()
        .run(&format!("scale grid --engine radix --max-seconds 1 --json --tiles {tiles}"));
    let rows = run.objects();
    let timed = rows.iter().filter_map(|row| row["runs"].as_u64().zip(row["time_ns"].as_u64()));
    assert!(timed.clone().any(|(runs, _)| runs < 4), "{run:?}");
    assert!(timed.clone().all(|(runs, time)| runs == 1 || runs * time < 1_500_000_000), "{run:?}");
}

#[cfg(unix)]
mod with_signals {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command};
    use std::thread;
    use std::time::Duration;

    use super::*;

    fn send(signal: &str, child: &Child) {
        let script = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    #[test]
    fn a_process_that_is_kept_from_its_core_says_so() {
        let scratch = Scratch::new();
        let mut child = scratch.spawn("scale grid --engine bucket --tiles 200 --json");
        while child.try_wait().unwrap().is_none() {
            for (signal, milliseconds) in [("STOP", 60), ("CONT", 10)] {
                send(signal, &child);
                thread::sleep(Duration::from_millis(milliseconds));
            }
        }
        let output = child.wait_with_output().unwrap();
        let row: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(row["busy"] == true && row["cpu_ns"].as_u64().unwrap() > 0, "{row}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("the machine was busy"));
    }

    #[test]
    fn ctrl_c_still_plots_the_finished_rows() {
        let scratch = Scratch::new();
        let mut child =
            scratch.spawn("scale grid --engine radix --tiles 1,3000 --json --plot p.svg");
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.next().unwrap().unwrap().contains("1x1"));
        send("INT", &child);
        assert_eq!((child.wait().unwrap().signal(), lines.count()), (Some(2), 0));
        assert!(scratch.read_text("p.svg").contains("radix, 1 thread"));
    }
}

#[test]
fn peak_memory_leaves_out_the_engines_that_were_only_considered() {
    let scratch = Scratch::with("sample", include_str!("../../inputs/chiton.txt"));
    let rows = scratch.run("scale sample --tiles 50 --engine sweep,blocks,bucket --json").objects();
    let [sweep, blocks, bucket] = [0, 1, 2].map(|row| rows[row]["peak_bytes"].as_u64().unwrap());
    assert!(0 < sweep && sweep < bucket / 3 && blocks < bucket, "{rows:?}");
}
