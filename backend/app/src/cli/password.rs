//! `graphmoot password`.

use std::io::IsTerminal;

use anyhow::ensure;

use super::exit::ExitStatus;
use super::terminal::note;
use crate::context::App;

pub async fn run() -> anyhow::Result<ExitStatus> {
    let password = if std::io::stdin().is_terminal() {
        let terminal = console::Term::stderr();
        let ask = |prompt: &str| terminal.write_str(prompt).and_then(|()| terminal.read_secure_line());
        let password = ask("New password: ")?;
        ensure!(ask("Again: ")? == password, "the two passwords differ, so nothing was changed");
        password
    } else {
        std::io::stdin().lines().next().transpose()?.unwrap_or_default()
    };
    let app = App::open().await?;
    crate::access::owner::set_password(&app.store, &app.home, password).await?;
    note("The password is set. Every browser must now sign in with it, and scripts must read the new token.");
    Ok(ExitStatus::Success)
}
