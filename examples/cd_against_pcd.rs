//! Trains one RBM by CD-1 and by PCD-1, natively: `cargo run --release --example cd_against_pcd`.

use cd_playground::{Lab, Refusal};

const EXPERIMENT: &str = r#"{
    "data": { "name": "bars-and-stripes", "size": 4 },
    "model": { "kind": "rbm", "hidden": 10 },
    "training": { "updates": 20000, "rate": 0.05, "schedule": "linear" },
    "measure": { "every": 5000 },
    "runs": [{ "rule": "cd" }, { "rule": "pcd" }]
}"#;

fn main() -> Result<(), Refusal> {
    let lab = Lab::open(EXPERIMENT, None)?;

    // One run, step by step.
    let mut run = lab.start(0)?;
    run.step(10_000);
    for point in run.progress().points {
        if let Some(likelihood) = point.measures.log_likelihood {
            println!("CD-1 at update {:>5}: {likelihood:.2}", point.update);
        }
    }

    // Every run to its end. The page and the command line give the same fingerprint.
    print!("\n{}", lab.run_all().summary());
    Ok(())
}
