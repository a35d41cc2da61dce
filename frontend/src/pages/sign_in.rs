//! Stands before the owner's pages until the caller may see them.

use graphmoot_core::api::{Access, Password, Run, Session};
use leptos::prelude::*;

use crate::browser::TaskSlot;
use crate::components::{RunList, Trouble, loaded};
use crate::route::Route;
use crate::server;

/// Shows what `page` makes of the caller's access. `page` gets the sign-in form too, to show where that is not enough.
fn by_access(page: impl Fn(Access, Callback<(), AnyView>) -> AnyView + Send + Sync + 'static) -> AnyView {
    let access = server::resource::<Access>("api/session".to_owned());
    (move || {
        loaded(access.get(), |own| untrack(|| page(own, Callback::new(move |()| form(own, move || access.refetch())))))
    })
    .into_any()
}

/// Studies need a session even on the server's own machine.
pub fn for_lead(page: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    by_access(move |access, form| if access.is_signed_in { page() } else { form.run(()) })
}

/// In place of the owner's page, a visitor gets the section's published runs.
pub fn for_owner(section: Route, page: fn() -> AnyView) -> AnyView {
    by_access(move |access, form| {
        if access.is_owner {
            page()
        } else {
            view! {
                <h1>"Published runs"</h1>
                <p class="muted">
                    "Anyone can also " <a href="#/replay/sample">"explore a recorded run"</a>
                    ", or try to beat a model in " <a href=Route::Playground(None).href()>"the playground"</a> "."
                </p>
                <RunList section=section.clone() />
                {form.run(())}
            }
            .into_any()
        }
    })
}

/// `page` is told whether it is for the owner.
pub fn for_reader(run: &str, page: impl Fn(bool) -> AnyView + Clone + Send + Sync + 'static) -> AnyView {
    let path = format!("api/runs/{run}");
    by_access(move |access, form| {
        if access.is_owner {
            return page(true);
        }
        let run = server::resource::<Run>(path.clone());
        let page = page.clone();
        (move || loaded(run.get().map(Ok), |run| untrack(|| if run.is_ok() { page(false) } else { form.run(()) })))
            .into_any()
    })
}

fn form(access: Access, on_signed_in: impl Fn() + Copy + 'static) -> AnyView {
    let (title, path, kind, text) = match access {
        Access { has_password: true, .. } => {
            ("Sign in", "api/session", "current-password", "The server's owner can start runs and lead studies.")
        }
        Access { is_owner: true, .. } => (
            "Set the password",
            "api/password",
            "new-password",
            "Workers will reach this server, so studies need a password, of 10 characters or more. From then on runs need it too, also on this machine.",
        ),
        _ => {
            return view! {
                <h1>"Sign in"</h1>
                <p>
                    "Only the server's owner can start runs and lead studies, and no password is set. Run "
                    <code>"graphmoot password"</code> " on the server, and reload."
                </p>
            }
            .into_any();
        }
    };
    let password = RwSignal::new(String::new());
    let trouble = RwSignal::new(None);
    let task = TaskSlot::default();
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        task.run(async move {
            match server::post::<Session>(path, &Password { password: password.get_untracked() }).await {
                Ok(_) => on_signed_in(),
                Err(message) => trouble.set(Some(message)),
            }
        });
    };
    view! {
        <h1>{title}</h1>
        <form class="card prose" on:submit=submit>
            <p>{text}</p>
            <div class="row fields">
                <label class="field">
                    <span>"Password"</span>
                    <input class="wide" type="password" autocomplete=kind bind:value=password />
                </label>
                <button class="primary">{title}</button>
            </div>
            <Trouble message=trouble />
            <p class="muted small">"On the server, " <code>"graphmoot password"</code> " sets a new one."</p>
        </form>
    }
    .into_any()
}
