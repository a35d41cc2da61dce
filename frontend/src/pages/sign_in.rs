//! Shows a page only to those who may see it, and to others the sign-in form, which is a page too.

use graphmoot_core::api::{Access, Password, Run, Session};
use leptos::prelude::*;

use crate::browser::{Route, TaskSlot};
use crate::components::{ErrorSlot, RunList, error_message, folded, loaded, loading};
use crate::io::server;

/// The texts and the address of a form that takes a password.
#[derive(Clone, Copy)]
struct PasswordForm {
    title: &'static str,
    explanation: &'static str,
    label: &'static str,
    path: &'static str,
    autocomplete: &'static str,
}

const SIGN_IN: PasswordForm = PasswordForm {
    title: "Sign in",
    explanation: "The server's owner can add models, start runs and lead studies.",
    label: "Password",
    path: "api/session",
    autocomplete: "current-password",
};
const SIGN_IN_WITH_TOKEN: PasswordForm = PasswordForm {
    explanation: "The server's owner can add models, start runs and lead studies. To sign in, open the link that the \
        server printed when it started, or paste the token from the end of that link.",
    label: "Token",
    autocomplete: "off",
    ..SIGN_IN
};
const SET_PASSWORD: PasswordForm = PasswordForm {
    title: "Set the password",
    explanation: "A password lets you sign in from any browser, without the server's link. It needs 10 characters or \
        more. Setting it signs out every other browser, and replaces the token that scripts use.",
    label: "Password",
    path: "api/password",
    autocomplete: "new-password",
};

const STALE_LINK: &str = "That sign-in link is no longer valid. A link stops working when a password is set, and \
    works only on the server that printed it.";

/// Shows what `page` makes of the caller's access. `page` is also given a way to build the sign-in form.
fn by_access(page: impl Fn(Access, Callback<(), AnyView>) -> AnyView + Send + Sync + 'static) -> AnyView {
    let resource = server::resource::<Access>("api/session");
    let on_signed_in = Callback::new(move |()| resource.refetch());
    let content =
        move |access: Access| untrack(|| page(access, Callback::new(move |()| sign_in(access, on_signed_in))));
    (move || loaded(resource.get(), &content)).into_any()
}

/// The masthead leads here. Once the user is signed in, it goes on to `return_path`, such as `lessons/panel`.
pub fn page(return_path: String) -> AnyView {
    by_access(move |access, form| {
        if !access.is_owner {
            return form.run(());
        }
        // It replaces this page in the history, or Back would lead here and so forward again.
        let _ = window().location().replace(&format!("#/{return_path}"));
        loading("Loading…")
    })
}

/// Where the server sends a sign-in link that it does not know.
pub fn stale_link() -> AnyView {
    by_access(|access, form| {
        if access.is_owner {
            return view! {
                <h1>"You are signed in"</h1>
                <p>
                    "The link that you followed is no longer valid, but this browser does not need it. "
                    <a href="#/">"Go to the start."</a>
                </p>
            }
            .into_any();
        }
        (error_message(STALE_LINK), form.run(())).into_any()
    })
}

/// Shows a page to the owner, and to anyone else only the sign-in form.
pub fn for_owner_alone(page: fn() -> AnyView) -> AnyView {
    by_access(move |access, form| if access.is_owner { page() } else { form.run(()) })
}

/// A study's lead is the owner, and is offered a password until there is one.
pub fn for_lead(page: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let was_offered = StoredValue::new(false);
    by_access(move |access, form| {
        if !access.is_owner {
            return form.run(());
        }
        let offer = if access.has_password {
            was_offered.get_value().then(password_confirmation)
        } else {
            was_offered.set_value(true);
            Some(form.run(()))
        };
        view! {
            {page()}
            {offer}
        }
        .into_any()
    })
}

fn password_confirmation() -> AnyView {
    view! {
        <p class="card" role="status">
            "The password is set. You can now sign in with it from any browser."
        </p>
    }
    .into_any()
}

/// In place of the owner's page, a visitor gets the section's published runs.
pub fn for_owner(section: Route, page: fn() -> AnyView) -> AnyView {
    by_access(move |access, form| if access.is_owner { page() } else { published(section.clone(), form.run(())) })
}

/// Shows a run to the owner, and to anyone if it is published. `page` is told whether it is for the owner.
pub fn for_reader(run_id: &str, page: impl Fn(bool) -> AnyView + Clone + Send + Sync + 'static) -> AnyView {
    let path = format!("api/runs/{run_id}");
    by_access(move |access, form| {
        if access.is_owner {
            return page(true);
        }
        let run = server::resource::<Run>(&path);
        let page = page.clone();
        let content = move || match run.get() {
            None => loading("Loading…"),
            Some(Ok(_)) => untrack(|| page(false)),
            Some(Err(_)) => untrack(|| form.run(())),
        };
        content.into_any()
    })
}

fn published(section: Route, sign_in_form: AnyView) -> AnyView {
    let title = if section == Route::Analyses { "Published analyses" } else { "Published benchmark runs" };
    view! {
        <h1>{title}</h1>
        <p class="muted">
            "Anyone can also " <a href="#/replay/sample">"explore a recorded analysis"</a>
            ", or try to beat a model in " <a href=Route::Playground(None).href()>"the playground"</a> "."
        </p>
        <RunList section />
        {sign_in_form}
    }
    .into_any()
}

fn sign_in(access: Access, on_signed_in: Callback<()>) -> AnyView {
    if access.is_owner {
        return folded("Sign in from other computers", password_form(SET_PASSWORD, on_signed_in));
    }
    let form = if access.has_password { SIGN_IN } else { SIGN_IN_WITH_TOKEN };
    view! {
        <h1>{form.title}</h1>
        {password_form(form, on_signed_in)}
    }
    .into_any()
}

/// `session.js` listens, and then offers Sign out.
fn tell_masthead() {
    if let Ok(event) = web_sys::Event::new("signedin") {
        let _ = window().dispatch_event(&event);
    }
}

fn password_form(form: PasswordForm, on_signed_in: Callback<()>) -> AnyView {
    let password = RwSignal::new(String::new());
    let error = ErrorSlot::default();
    let task = TaskSlot::default();
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let request = Password { password: password.get_untracked() };
        task.run(async move {
            match server::post::<Session>(form.path, &request).await {
                Ok(_) => {
                    tell_masthead();
                    on_signed_in.run(());
                }
                Err(cause) => error.show(cause),
            }
        });
    };
    view! {
        <form class="card prose" on:submit=submit>
            <p>{form.explanation}</p>
            <div class="row fields">
                <label class="field">
                    <span>{form.label}</span>
                    <input class="wide" type="password" autocomplete=form.autocomplete bind:value=password />
                </label>
                <button class="primary">{form.title}</button>
            </div>
            {error.view()}
            <p class="muted small">"On the server, " <code>"graphmoot password"</code> " sets the password."</p>
        </form>
    }
    .into_any()
}
