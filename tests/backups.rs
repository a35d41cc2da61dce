//! `graphmoot backup` never costs the user a file. `formats.rs` tests what a backup holds.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Sandbox, eventually};

#[tokio::test]
async fn a_backup_replaces_only_an_earlier_backup() {
    let sandbox = Sandbox::new().on_sqlite();
    let runs = sandbox.run("runs").await.stdout;
    let other_gzip = include_bytes!("fixtures/run-1-debian.jsonl.gz");
    sandbox.write("notes.txt", "mine");
    sandbox.write("empty", "");
    sandbox.write("run.jsonl.gz", other_gzip);
    std::os::unix::fs::symlink("home/graphmoot.db", sandbox.path("link")).unwrap();
    for name in ["home/graphmoot.db", "link", "home", "notes.txt", "empty", "run.jsonl.gz"] {
        let ran = sandbox.try_run(&format!("backup {name}")).await;
        ran.assert_fails_in_one_line("it exists, and is not a Graphmoot backup");
    }
    assert_eq!(sandbox.run("runs").await.stdout, runs);
    assert_eq!(sandbox.read("notes.txt"), "mine");
    assert_eq!(std::fs::read(sandbox.path("run.jsonl.gz")).unwrap(), other_gzip);

    let earlier = include_bytes!("fixtures/backup-1.jsonl.gz");
    sandbox.write("backup.gz", earlier);
    let from_an_empty_home = sandbox.try_run("backup backup.gz").await;
    from_an_empty_home.assert_fails_in_one_line("it has runs or studies, and the database");
    sandbox.run("backup of-nothing.gz").await;
    sandbox.run("backup of-nothing.gz").await;
    sandbox.run("restore backup.gz").await;
    sandbox.run("backup backup.gz").await;
    assert_ne!(std::fs::read(sandbox.path("backup.gz")).unwrap(), earlier);
    assert_eq!(sandbox.path("backup.gz").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn a_killed_backup_leaves_no_file() {
    let sandbox = Sandbox::new().on_sqlite();
    // A server stores the recorded runs, which take a backup long enough to be caught at work.
    sandbox.serve("").await;
    let folder = sandbox.path("backups");
    std::fs::create_dir(&folder).unwrap();
    eventually("a backup that is killed while it writes", async || {
        let _ = std::fs::remove_file(folder.join("all.gz"));
        let mut backup = sandbox.spawn("backup backups/all.gz");
        let descriptors = format!("/proc/{}/fd", backup.id().unwrap());
        while backup.try_wait().unwrap().is_none() {
            let open = std::fs::read_dir(&descriptors).into_iter().flatten().flatten();
            let mut targets = open.filter_map(|entry| entry.path().read_link().ok());
            if targets.any(|target| target.parent() == Some(&folder)) {
                backup.kill().await.unwrap();
            }
        }
        (!folder.join("all.gz").exists()).then_some(())
    })
    .await;
    let left: Vec<_> = folder.read_dir().unwrap().collect();
    assert!(left.is_empty(), "{left:?}");
}
