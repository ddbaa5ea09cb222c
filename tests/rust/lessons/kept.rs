//! Keeps answers on disk for as long as nothing that decides them changes. Training is seeded, so the same program
//! on the same data would only give them again. The claims are judged anew every time.

use cd_playground::math::cpu::instruction_set;
use serde_json::Value;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

fn hash(item: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    item.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A folder in `parent` that is named after what these files hold. The folders of other contents are removed.
fn folder_for(parent: &Path, inputs: &[PathBuf]) -> PathBuf {
    let contents: Vec<_> = inputs.iter().map(|path| fs::read(path).unwrap()).collect();
    let folder = parent.join(hash((contents, instruction_set() as u8)));
    if !folder.exists() {
        fs::remove_dir_all(parent).ok();
        fs::create_dir_all(&folder).unwrap();
    }
    folder
}

fn kept_in(folder: &Path, question: &str, work: impl FnOnce() -> Value) -> Value {
    let path = folder.join(hash(question));
    // A file that was cut short is no JSON, and is made again.
    let stored = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<[Value; 1]>(&bytes).ok());
    let [answer] = stored.unwrap_or_else(|| {
        let answer = [work()];
        fs::write(&path, serde_json::to_vec(&answer).unwrap()).unwrap();
        answer
    });
    answer
}

/// `question` must say all that `work` depends on, but for this program and the bundled data.
pub fn kept(question: &str, work: impl FnOnce() -> Value) -> Value {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let data = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/data")).unwrap();
        let mut inputs: Vec<_> = data.map(|entry| entry.unwrap().path()).collect();
        inputs.sort();
        inputs.push(std::env::current_exe().unwrap());
        folder_for(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("claims"), &inputs)
    });
    kept_in(&FOLDER, question, work)
}

#[test]
fn an_answer_is_kept_only_for_the_same_question_and_files() {
    let place = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (parent, inputs) = (place.join("kept"), [place.join("kept-input")]);
    fs::remove_dir_all(&parent).ok();
    let ask = |question, fresh: f64| kept_in(&folder_for(&parent, &inputs), question, || fresh.into());

    fs::write(&inputs[0], "one program").unwrap();
    assert_eq!([ask("a", 0.1 + 0.2), ask("a", 2.0), ask("b", 3.0)], [0.1 + 0.2, 0.1 + 0.2, 3.0]);
    fs::write(folder_for(&parent, &inputs).join(hash("b")), "[3").unwrap();
    assert_eq!(ask("b", 4.0), 4.0);
    fs::write(&inputs[0], "another program").unwrap();
    assert_eq!(ask("a", 5.0), 5.0);
    assert_eq!(fs::read_dir(&parent).unwrap().count(), 1);
}
