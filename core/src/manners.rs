//! Pacing and retries, written once for every outside service.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, sleep, timeout_at};

use crate::internal::meter;
use crate::{Budget, Cost, PortError};

/// The waits after a "too many requests" that names none.
const THROTTLED_WAITS: [Duration; 3] = [
    Duration::from_secs(30),
    Duration::from_secs(60),
    Duration::from_secs(120),
];
/// No wait that a service names is honoured past this.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// A service that stayed throttled through every wait is not asked again for this long.
const REST: Duration = Duration::from_secs(300);
const TRANSIENT_WAITS: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
/// A call that has already been failing for this long is not repeated, so that timeouts do not pile up.
const PATIENCE: Duration = Duration::from_secs(30);
/// A service is down once this many calls have failed for good with no answer to any other.
const STRIKES: usize = 3;
/// A service that is down is not asked again for this long.
const DOWNTIME: Duration = Duration::from_secs(60);
/// The longest that the first call of a slow start goes alone.
const HEAD_START: Duration = Duration::from_secs(1);

/// How one service is called: how fast, how many at once, and what follows a failure.
///
/// | Failure | What follows |
/// |---|---|
/// | transient | two more tries, within 30 seconds |
/// | three calls fail so, and no other is answered | later calls fail at once, for a minute |
/// | throttled | every caller waits as told, up to 120 seconds; else 30, 60, then 120 seconds |
/// | still throttled, bad key or spent quota | later calls fail at once, for five minutes |
///
/// It needs a tokio runtime with timers.
#[derive(Debug)]
pub struct Manners {
    places: Semaphore,
    pace: Option<(usize, Duration)>,
    starts_slowly: bool,
    state: Mutex<State>,
    /// Wakes the calls that wait for their turn whenever an attempt ends.
    news: Notify,
}

#[derive(Debug, Default)]
struct State {
    /// When the calls of the last period began.
    starts: VecDeque<Instant>,
    /// When the first call stops being alone. None until there is one, and after each closure.
    head_start: Option<Instant>,
    paused_until: Option<Instant>,
    /// The error that every call gets, and until when.
    closed: Option<(PortError, Instant)>,
    /// How many attempts the service has answered, if only to call them wrong.
    answers: u64,
    /// The pauses and the strikes since the last answer.
    pauses: usize,
    strikes: usize,
}

impl Manners {
    /// Lets `at_once` calls be under way together.
    pub fn new(at_once: usize) -> Self {
        Self {
            places: Semaphore::new(at_once.clamp(1, Semaphore::MAX_PERMITS)),
            pace: None,
            starts_slowly: false,
            state: Mutex::default(),
            news: Notify::new(),
        }
    }

    /// Starts at most `calls` in any stretch of `period`, retries included.
    #[must_use]
    pub fn paced(self, calls: usize, period: Duration) -> Self {
        Self {
            pace: Some((calls.max(1), period)),
            ..self
        }
    }

    /// Lets the first call go alone for up to a second, so that a bad key is sent only once.
    #[must_use]
    pub fn slow_start(self) -> Self {
        Self {
            starts_slowly: true,
            ..self
        }
    }

    /// Whether so many calls could start now without waiting for the pace.
    #[doc(hidden)]
    pub fn has_room_for(&self, wanted: usize) -> bool {
        let (state, now) = (self.state(), Instant::now());
        self.pace.is_none_or(|(calls, period)| {
            state
                .starts
                .iter()
                .filter(|&&start| start + period > now)
                .count()
                + wanted
                <= calls
        })
    }

    /// Makes a call when its turn comes, and again if its failure may pass and a run's limits allow.
    pub async fn call<T, F>(&self, attempt: impl FnMut() -> F) -> Result<T, PortError>
    where
        F: Future<Output = Result<T, PortError>>,
    {
        self.call_if(|| meter::pay(Budget::new(1, Cost::FREE)), attempt)
            .await
    }

    /// The same, for a caller that says itself whether each retry may be made.
    #[doc(hidden)]
    pub async fn call_if<T, F>(
        &self,
        may_retry: impl Fn() -> bool,
        mut attempt: impl FnMut() -> F,
    ) -> Result<T, PortError>
    where
        F: Future<Output = Result<T, PortError>>,
    {
        // The place is kept through every wait, so that the calls in front find out that a
        // service is lost before those behind them have tried it.
        let _place = self.places.acquire().await.map_err(PortError::permanent)?;
        let answers_before = self.state().answers;
        let (mut transient, mut throttled) = (TRANSIENT_WAITS.iter(), 0);
        let mut failing_for = Duration::ZERO;
        loop {
            self.turn().await?;
            let began = Instant::now();
            let error = match attempt().await {
                Ok(value) => {
                    self.report(State::answered);
                    return Ok(value);
                }
                Err(error) => error,
            };
            failing_for += began.elapsed();
            match error {
                PortError::Transient(_) => match transient.next() {
                    Some(&wait) if failing_for < PATIENCE && may_retry() => sleep(wait).await,
                    _ => return Err(self.report(|state| state.strike(error, answers_before))),
                },
                PortError::Throttled { retry_after, .. } => {
                    self.report(|state| state.pause(&error, retry_after, began))?;
                    throttled += 1;
                    if throttled > THROTTLED_WAITS.len() || !may_retry() {
                        return Err(error);
                    }
                }
                PortError::Refused(_) | PortError::Spent(_) => {
                    return Err(self.report(|state| state.close(error, REST)));
                }
                _ => {
                    self.report(State::answered);
                    return Err(error);
                }
            }
        }
    }

    async fn turn(&self) -> Result<(), PortError> {
        loop {
            let news = self.news.notified();
            let Some(turn) = self.take_turn()? else {
                return Ok(());
            };
            // Either is a reason to look again.
            timeout_at(turn, news).await.ok();
        }
    }

    /// Counts a call as begun, or says when to ask again.
    fn take_turn(&self) -> Result<Option<Instant>, PortError> {
        let (mut state, now) = (self.state(), Instant::now());
        if let Some((error, until)) = &state.closed {
            if *until > now {
                return Err(error.clone());
            }
            (state.closed, state.head_start) = (None, None);
            (state.pauses, state.strikes) = (0, 0);
        }
        let held_until = state.paused_until.max(state.head_start);
        if let Some(until) = held_until.filter(|&until| until > now) {
            return Ok(Some(until));
        }
        if let Some((calls, period)) = self.pace {
            state.starts.retain(|&start| start + period > now);
            if state.starts.len() >= calls {
                return Ok(state.starts.front().map(|&oldest| oldest + period));
            }
            state.starts.push_back(now);
        }
        if self.starts_slowly {
            state.head_start.get_or_insert(now + HEAD_START);
        }
        Ok(None)
    }

    fn report<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut self.state());
        self.news.notify_waiters();
        outcome
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn answered(&mut self) {
        self.answers += 1;
        (self.pauses, self.strikes) = (0, 0);
        self.head_start = self.head_start.min(Some(Instant::now()));
    }

    /// A call that failed while others were answered says nothing of the service.
    fn strike(&mut self, error: PortError, answers_before: u64) -> PortError {
        self.strikes += usize::from(self.answers == answers_before);
        if self.strikes < STRIKES {
            return error;
        }
        self.close(error, DOWNTIME)
    }

    /// The series of waits is the service's, and attempts that were under way together share one.
    fn pause(
        &mut self,
        error: &PortError,
        named: Option<Duration>,
        began: Instant,
    ) -> Result<(), PortError> {
        let is_shared = self.paused_until.is_some_and(|until| until > began);
        let usual = match THROTTLED_WAITS.get(self.pauses) {
            _ if is_shared => Duration::ZERO,
            Some(&usual) => usual,
            None => return Err(self.close(error.clone(), REST)),
        };
        self.pauses += usize::from(!is_shared);
        let until = Instant::now() + named.unwrap_or(usual).min(LONGEST_WAIT);
        self.paused_until = self.paused_until.max(Some(until));
        Ok(())
    }

    /// Callers that were under way together all get the first one's error, so it is said once.
    fn close(&mut self, error: PortError, rest: Duration) -> PortError {
        let now = Instant::now();
        self.closed.take_if(|(_, until)| *until <= now);
        self.closed.get_or_insert((error, now + rest)).0.clone()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tokio::task::JoinSet;

    use super::*;

    /// The seconds, on paused time, at which each attempt of `calls` calls in a row begins.
    async fn attempts(manners: Manners, calls: usize, reply: Result<(), PortError>) -> Vec<f32> {
        let (start, mut times) = (Instant::now(), Vec::new());
        for _ in 0..calls {
            let attempt = || {
                times.push(start.elapsed().as_secs_f32());
                std::future::ready(reply.clone())
            };
            assert_eq!(manners.call(attempt).await, reply);
        }
        times
    }

    fn throttled(seconds: Option<u64>) -> Result<(), PortError> {
        Err(PortError::throttled(
            "429",
            seconds.map(Duration::from_secs),
        ))
    }

    #[tokio::test(start_paused = true)]
    async fn a_throttled_call_waits_30_60_and_120_seconds_and_the_next_is_not_sent() {
        let times = attempts(Manners::new(1), 2, throttled(None)).await;
        assert_eq!(times, [0.0, 30.0, 90.0, 210.0]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_named_wait_is_honoured_up_to_the_cap() {
        let times = attempts(Manners::new(1), 1, throttled(Some(7))).await;
        assert_eq!(times, [0.0, 7.0, 14.0, 21.0]);
        let times = attempts(Manners::new(1), 1, throttled(Some(86_400))).await;
        assert_eq!(times, [0.0, 120.0, 240.0, 360.0]);
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_failure_that_may_pass_is_tried_again() {
        let tried = |error| attempts(Manners::new(1), 2, Err(error));
        assert_eq!(tried(PortError::transient("503")).await.len(), 6);
        assert_eq!(tried(PortError::permanent("400")).await.len(), 2);
        assert_eq!(tried(PortError::Refused("401".into())).await.len(), 1);
        assert_eq!(tried(PortError::Spent("432".into())).await.len(), 1);
    }

    #[tokio::test(start_paused = true)]
    async fn a_call_that_keeps_timing_out_is_tried_twice() {
        let start = Instant::now();
        let hang = || async {
            sleep(Duration::from_secs(20)).await;
            Err::<(), _>(PortError::transient("timed out"))
        };
        assert!(Manners::new(1).call(hang).await.is_err());
        assert_eq!(start.elapsed().as_secs(), 40);
    }

    #[tokio::test(start_paused = true)]
    async fn no_period_holds_more_calls_than_the_pace() {
        let manners = Manners::new(9).paced(2, Duration::from_secs(60));
        assert_eq!(
            attempts(manners, 5, Ok(())).await,
            [0.0, 0.0, 60.0, 60.0, 120.0]
        );
    }

    struct Crowd {
        /// The second at which each attempt began.
        attempts: Vec<f32>,
        failures: usize,
        seconds: f32,
    }

    /// A hundred calls at once. `reply` gives each attempt's milliseconds and outcome by its number.
    async fn crowd(manners: Manners, reply: fn(usize) -> (u64, Result<(), PortError>)) -> Crowd {
        let (start, shared) = (Instant::now(), Arc::new((manners, Mutex::new(Vec::new()))));
        let call = |shared: Arc<(Manners, Mutex<Vec<f32>>)>| async move {
            let attempt = || {
                let mut attempts = shared.1.lock().unwrap();
                let (millis, outcome) = reply(attempts.len());
                attempts.push(start.elapsed().as_secs_f32());
                async move {
                    sleep(Duration::from_millis(millis)).await;
                    outcome
                }
            };
            shared.0.call(attempt).await
        };
        let calls: JoinSet<_> = (0..100).map(|_| call(shared.clone())).collect();
        let outcomes = calls.join_all().await;
        Crowd {
            attempts: shared.1.lock().unwrap().clone(),
            failures: outcomes.iter().filter(|outcome| outcome.is_err()).count(),
            seconds: start.elapsed().as_secs_f32(),
        }
    }

    fn down() -> Result<(), PortError> {
        Err(PortError::transient("503"))
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_start_sends_a_bad_key_once() {
        let refused = |_| (300, Err(PortError::Refused("401".into())));
        let slow = crowd(Manners::new(32).slow_start(), refused).await;
        assert_eq!((slow.attempts.len(), slow.seconds), (1, 0.3));
        assert_eq!(crowd(Manners::new(32), refused).await.attempts.len(), 32);
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_start_ends_with_the_first_answer_or_after_a_second() {
        let quick = crowd(Manners::new(32).slow_start(), |_| (300, Ok(()))).await;
        assert_eq!(quick.attempts[..33], [&[0.0][..], &[0.3; 32]].concat());
        let slow = crowd(Manners::new(32).slow_start(), |_| (9000, Ok(()))).await;
        assert_eq!(slow.attempts[..32], [&[0.0][..], &[1.0; 31]].concat());
    }

    #[tokio::test(start_paused = true)]
    async fn a_lost_service_costs_a_crowd_one_series_of_waits() {
        for at_once in [4, 32] {
            let manners = || Manners::new(at_once).paced(100, Duration::from_secs(60));
            let refusing = crowd(manners(), |_| (10, down())).await;
            assert!(refusing.seconds < 3.0, "{}", refusing.seconds);
            let hanging = crowd(manners(), |_| (20_000, down())).await;
            assert!(hanging.seconds < 62.0, "{}", hanging.seconds);
            let throttling = crowd(manners(), |_| (10, throttled(None))).await;
            assert_eq!(throttling.seconds.round(), 210.0);
            for lost in [refusing, hanging, throttling] {
                assert_eq!(lost.failures, 100);
                assert!(lost.attempts.len() <= 4 * at_once);
            }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_service_that_answers_most_calls_is_not_given_up() {
        let a_third_hangs = |number| match number % 3 {
            0 => (45_000, down()),
            _ => (300, Ok(())),
        };
        let flaky = crowd(Manners::new(64), a_third_hangs).await;
        assert_eq!((flaky.attempts.len(), flaky.failures), (100, 34));
        let throttled_once = |number| (300, if number < 32 { throttled(None) } else { Ok(()) });
        let busy = crowd(Manners::new(32), throttled_once).await;
        assert_eq!((busy.attempts[32], busy.failures), (30.3, 0));
    }

    #[tokio::test(start_paused = true)]
    async fn a_service_that_was_down_is_asked_again_after_a_minute() {
        let manners = Manners::new(1);
        for _ in 0..STRIKES {
            assert_eq!(manners.call(|| async { down() }).await, down());
        }
        assert_eq!(manners.call(|| async { Ok(()) }).await, down());
        sleep(DOWNTIME).await;
        assert_eq!(manners.call(|| async { Ok(()) }).await, Ok(()));
    }

    #[tokio::test(start_paused = true)]
    async fn each_retry_is_paid_for() {
        let (manners, attempts) = (Manners::new(1), std::cell::Cell::new(0));
        let failing = manners.call(|| async {
            attempts.update(|count| count + 1);
            Err::<(), _>(PortError::transient("down"))
        });
        let one = Budget::new(1, Cost::FREE);
        assert_eq!(
            (meter::within(Some(one), failing).await.1, attempts.get()),
            (one, 2)
        );
    }
}
