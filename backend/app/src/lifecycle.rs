//! A run's life as a state machine. It only decides; `store/run_states.rs` stores what it decides.
//!
//! One process at a time works on a run. It holds a lease, which it renews with a heartbeat. The same lease serves
//! worker processes and commands, and only what follows its expiry differs: see [`RunState::at`].

use std::time::Duration;

use graphmoot_core::api::{RunStatus, StopCause};

use crate::ids::short_id;

/// A process that has not renewed its lease for this long counts as dead.
pub const LEASE: Duration = Duration::from_secs(5);
pub const HEARTBEAT: Duration = Duration::from_millis(400);
/// A run that exhausts the memory would otherwise kill one worker after another.
const MAX_DEATHS: i64 = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum RunState {
    /// Waits for a worker process. `deaths` counts those that died on it since the user queued it.
    Queued {
        deaths: i64,
    },
    Running(Lease),
    /// With no cause, it was never started, or was stopped while it waited.
    Stopped(Option<Stop>),
    Failed(String),
    Finished,
    Cancelled,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub cause: StopCause,
    /// The cause in words, with any figures.
    pub reason: String,
}

impl From<StopCause> for Stop {
    fn from(cause: StopCause) -> Self {
        Self { cause, reason: cause.to_string() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lease {
    pub holder: Holder,
    pub until_ms: i64,
    /// The holder learns of it at its next heartbeat.
    pub stop_request: Option<StopRequest>,
    pub deaths: i64,
}

/// Who works on a run. The id is new for each claim, so an earlier holder in the same process is another holder.
#[derive(Clone, Debug, PartialEq)]
pub struct Holder {
    pub id: String,
    pub kind: HolderKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HolderKind {
    /// Took the run from the queue.
    Worker,
    /// Works in a user's terminal.
    Command,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum StopRequest {
    Stop,
    /// Stop for good.
    Cancel,
}

/// How a holder's work came to an end.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Finished,
    Stopped(Stop),
    Failed(String),
    /// The worker is shutting down, and leaves the run to the others.
    HandedBack,
}

#[derive(Clone, Debug)]
pub enum Transition {
    Enqueue,
    Claim(Holder),
    Renew(Holder),
    Release(Holder, Ending),
    RequestStop(StopRequest),
    /// Takes the run from a worker whose lease has expired.
    TakeOver,
    /// Comes before the run is deleted, so that nothing starts it meanwhile.
    Discard,
}

impl Holder {
    pub fn new(kind: HolderKind) -> Self {
        Self { id: short_id('h'), kind }
    }
}

impl RunState {
    /// The state as users see it at this time, which differs from the stored one once a lease has expired.
    pub fn at(&self, now_ms: i64) -> Self {
        match self {
            Self::Running(lease) if lease.until_ms < now_ms => lease.after_expiry(),
            state => state.clone(),
        }
    }

    /// `None` where this state does not allow the transition.
    pub fn after(&self, transition: &Transition, now_ms: i64) -> Option<Self> {
        let until_ms = now_ms + LEASE.as_millis() as i64;
        match transition {
            Transition::Enqueue => match self.at(now_ms) {
                Self::Stopped(_) | Self::Failed(_) | Self::Finished => Some(Self::Queued { deaths: 0 }),
                Self::Queued { .. } | Self::Running(_) | Self::Cancelled => None,
            },
            Transition::Claim(holder) => {
                let deaths = match (holder.kind, self) {
                    (HolderKind::Worker, Self::Queued { deaths }) => *deaths,
                    (HolderKind::Command, _) if !matches!(self.at(now_ms), Self::Running(_) | Self::Cancelled) => 0,
                    _ => return None,
                };
                Some(Self::Running(Lease { holder: holder.clone(), until_ms, stop_request: None, deaths }))
            }
            // A holder that only stalled goes on, unless another has taken the run in the meantime.
            Transition::Renew(holder) => Some(Self::Running(Lease { until_ms, ..self.lease_of(holder)?.clone() })),
            Transition::Release(holder, ending) => Some(self.lease_of(holder)?.after_ending(ending)),
            Transition::RequestStop(request) => self.after_request(*request),
            Transition::TakeOver => match (self, self.at(now_ms)) {
                (Self::Running(_), next @ (Self::Queued { .. } | Self::Failed(_))) => Some(next),
                _ => None,
            },
            Transition::Discard => (!self.at(now_ms).status().is_active()).then_some(Self::Cancelled),
        }
    }

    /// Also while its holder has yet to learn of the request.
    pub fn is_cancelled(&self) -> bool {
        let is_asked_to = self.lease().is_some_and(|lease| lease.stop_request == Some(StopRequest::Cancel));
        *self == Self::Cancelled || is_asked_to
    }

    fn after_request(&self, request: StopRequest) -> Option<Self> {
        match (self, request) {
            (Self::Running(lease), _) if lease.stop_request < Some(request) => {
                Some(Self::Running(Lease { stop_request: Some(request), ..lease.clone() }))
            }
            (Self::Queued { .. }, StopRequest::Stop) => Some(Self::Stopped(None)),
            (Self::Queued { .. } | Self::Stopped(_) | Self::Failed(_), StopRequest::Cancel) => Some(Self::Cancelled),
            _ => None,
        }
    }

    pub fn lease(&self) -> Option<&Lease> {
        match self {
            Self::Running(lease) => Some(lease),
            _ => None,
        }
    }

    fn lease_of(&self, holder: &Holder) -> Option<&Lease> {
        self.lease().filter(|lease| lease.holder == *holder)
    }

    pub fn status(&self) -> RunStatus {
        match self {
            Self::Queued { .. } => RunStatus::Queued,
            Self::Running(_) => RunStatus::Running,
            Self::Stopped(_) => RunStatus::Stopped,
            Self::Failed(_) => RunStatus::Failed,
            Self::Finished => RunStatus::Finished,
            Self::Cancelled => RunStatus::Cancelled,
        }
    }

    pub fn stop_cause(&self) -> Option<StopCause> {
        match self {
            Self::Stopped(Some(stop)) => Some(stop.cause),
            _ => None,
        }
    }

    /// Why the run stopped or failed, in words.
    pub fn reason(&self) -> Option<String> {
        match self {
            Self::Failed(reason) | Self::Stopped(Some(Stop { reason, .. })) => Some(reason.clone()),
            _ => None,
        }
    }
}

impl Lease {
    fn after_expiry(&self) -> RunState {
        let deaths = self.deaths + 1;
        match (self.stop_request, self.holder.kind) {
            (Some(StopRequest::Cancel), _) => RunState::Cancelled,
            (Some(StopRequest::Stop), _) | (None, HolderKind::Command) => {
                RunState::Stopped(Some(StopCause::ProcessEnded.into()))
            }
            (None, HolderKind::Worker) if deaths < MAX_DEATHS => RunState::Queued { deaths },
            (None, HolderKind::Worker) => {
                RunState::Failed("its worker died again and again, perhaps for lack of memory".to_owned())
            }
        }
    }

    fn after_ending(&self, ending: &Ending) -> RunState {
        match (self.stop_request, ending) {
            (Some(StopRequest::Cancel), _) => RunState::Cancelled,
            (Some(StopRequest::Stop), Ending::HandedBack) => RunState::Stopped(Some(StopCause::Request.into())),
            (None, Ending::HandedBack) => RunState::Queued { deaths: self.deaths },
            (_, Ending::Finished) => RunState::Finished,
            (_, Ending::Stopped(stop)) => RunState::Stopped(Some(stop.clone())),
            (_, Ending::Failed(reason)) => RunState::Failed(reason.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Transition::*;
    use super::*;

    const EXPIRED: i64 = LEASE.as_millis() as i64 + 1;
    const QUEUED: RunState = RunState::Queued { deaths: 0 };

    /// A run that was claimed at time 0.
    fn held_by(kind: HolderKind) -> (RunState, Holder) {
        let holder = Holder::new(kind);
        (QUEUED.after(&Claim(holder.clone()), 0).unwrap(), holder)
    }

    #[test]
    fn a_held_run_is_refused_to_everyone_else() {
        let (running, _) = held_by(HolderKind::Worker);
        let other = Holder::new(HolderKind::Command);
        let transitions =
            [Enqueue, TakeOver, Discard, Claim(other.clone()), Renew(other.clone()), Release(other, Ending::Finished)];
        for transition in transitions {
            assert_eq!(running.after(&transition, 1), None, "{transition:?}");
        }
    }

    #[test]
    fn a_dead_workers_run_is_queued_again_until_five_have_died_on_it() {
        let mut state = QUEUED;
        for deaths in 0..MAX_DEATHS {
            assert_eq!(state, RunState::Queued { deaths });
            let running = state.after(&Claim(Holder::new(HolderKind::Worker)), 0).unwrap();
            state = running.after(&TakeOver, EXPIRED).unwrap();
        }
        assert_eq!(state.status(), RunStatus::Failed);
        assert_eq!(state.after(&Enqueue, EXPIRED), Some(QUEUED));
    }

    #[test]
    fn a_silent_commands_run_shows_as_stopped_and_stays_its_own_until_another_claims_it() {
        let (running, holder) = held_by(HolderKind::Command);
        assert_eq!(running.at(EXPIRED), RunState::Stopped(Some(StopCause::ProcessEnded.into())));
        assert_eq!(running.after(&TakeOver, EXPIRED), None);
        let renewed = running.after(&Renew(holder.clone()), EXPIRED).unwrap();
        assert_eq!(renewed.at(EXPIRED).status(), RunStatus::Running);
        let taken = running.after(&Claim(Holder::new(HolderKind::Command)), EXPIRED).unwrap();
        assert_eq!(taken.after(&Renew(holder), EXPIRED), None);
    }

    #[test]
    fn a_stop_request_keeps_a_run_out_of_the_queue() {
        let (running, holder) = held_by(HolderKind::Worker);
        let stopping = running.after(&RequestStop(StopRequest::Stop), 1).unwrap();
        assert_eq!(stopping.after(&TakeOver, EXPIRED), None);
        let handed_back = stopping.after(&Release(holder, Ending::HandedBack), 2);
        assert_eq!(handed_back, Some(RunState::Stopped(Some(StopCause::Request.into()))));
    }

    #[test]
    fn a_cancelled_run_never_starts_again() {
        let (running, holder) = held_by(HolderKind::Worker);
        let cancelling = running.after(&RequestStop(StopRequest::Cancel), 1).unwrap();
        assert_eq!(cancelling.after(&RequestStop(StopRequest::Stop), 2), None);
        assert_eq!(cancelling.after(&Release(holder, Ending::Finished), 2), Some(RunState::Cancelled));
        for state in [cancelling, RunState::Cancelled] {
            assert!(state.is_cancelled());
            assert_eq!(state.after(&Enqueue, EXPIRED), None);
            assert_eq!(state.after(&Claim(Holder::new(HolderKind::Command)), EXPIRED), None);
        }
    }
}
