//! The sender of one kind of traffic. It starts requests as they fall due, and follows each to its end: through
//! retries, unprocessed items and further pages.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::REQUEST_WORK;
use super::outcomes::{Count, Outcomes};
use super::spec::Traffic;
use super::template::Draws;
use crate::api;
use crate::database::{Database, Watch};
use crate::error::Error;
use crate::json::{Document, Json, List, Object};

/// Past this much waiting, a refused request is dropped instead of retried.
const WAITING_WORK_MAX: usize = 64 << 20;
/// From asking for one page to asking for the next.
const PAGE_MS: u64 = 10;

/// The way to the database, for the length of one step.
pub struct Line<'a> {
    pub database: &'a mut Database,
    /// Since the run began.
    pub now_ms: u64,
    pub work: usize,
    /// The requests sent, as a JSON array.
    pub recorded: Option<List<'a>>,
    pub answer: Vec<u8>,
}

/// Ordered by time, and then by turn.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    due_ms: u64,
    turn: u64,
    /// How often it has been refused.
    attempts: u64,
    body: Rc<[u8]>,
}

#[derive(Clone)]
pub struct Client {
    pub traffic: Rc<Traffic>,
    /// Before the frame in progress, and in it.
    pub earlier: Outcomes,
    pub recent: Outcomes,
    pub error: Option<Rc<Error>>,
    /// Apart, so that retries do not change which keys are drawn.
    keys: Rng,
    jitter: Rng,
    draws: Draws,
    body: Vec<u8>,
    started: u64,
    /// How many of the rate's arrivals have gone by, started or not.
    arrived: u64,
    waiting: BinaryHeap<Reverse<Waiting>>,
    waiting_work: usize,
    turns: u64,
}

impl Client {
    pub fn new(traffic: Rc<Traffic>, seed: u64) -> Self {
        let mut keys = Rng::with_seed(xxh3_64_with_seed(traffic.name.as_bytes(), seed));
        Self {
            traffic,
            earlier: Outcomes::default(),
            recent: Outcomes::default(),
            error: None,
            jitter: keys.fork(),
            keys,
            draws: Draws::default(),
            body: Vec::new(),
            started: 0,
            arrived: 0,
            waiting: BinaryHeap::new(),
            waiting_work: 0,
            turns: 0,
        }
    }

    /// Goes on from `now_ms` with other traffic.
    pub fn follow(&mut self, traffic: Rc<Traffic>, now_ms: u64) {
        if traffic.operation != self.traffic.operation {
            (self.waiting, self.waiting_work) = (BinaryHeap::new(), 0);
        }
        (self.traffic, self.error) = (traffic, None);
        self.arrived = self.arrivals_before(now_ms);
    }

    fn arrivals_before(&self, ms: u64) -> u64 {
        self.traffic.rate.arrivals_before(ms.max(self.traffic.start_ms).min(self.traffic.end_ms))
    }

    /// The first millisecond from `from_ms` on with something to send, or `until_ms` if that comes first.
    pub fn next_ms(&self, from_ms: u64, until_ms: u64) -> u64 {
        let mut late = self.waiting.peek().map_or(until_ms, |Reverse(next)| next.due_ms.clamp(from_ms, until_ms));
        let has_arrived = |ms: u64| self.started < self.traffic.count && self.arrivals_before(ms + 1) > self.arrived;
        if has_arrived(from_ms) {
            return from_ms;
        }
        let mut early = from_ms;
        while early + 1 < late {
            let middle = early.midpoint(late);
            *(if has_arrived(middle) { &mut late } else { &mut early }) = middle;
        }
        late
    }

    /// Sends what is due in the line's millisecond: first what has waited, then what is new.
    pub fn act(&mut self, line: &mut Line) {
        while self.waiting.peek().is_some_and(|Reverse(next)| next.due_ms <= line.now_ms)
            && let Some(Reverse(Waiting { body, attempts, .. })) = self.waiting.pop()
        {
            self.waiting_work -= REQUEST_WORK + body.len();
            self.send(&body, attempts, line);
        }
        let (traffic, mut body) = (self.traffic.clone(), std::mem::take(&mut self.body));
        let due = self.arrivals_before(line.now_ms + 1);
        for _ in self.arrived..due {
            if self.started >= traffic.count || self.waiting.len() >= traffic.clients {
                break;
            }
            traffic.template.draw(&mut self.draws, &mut self.keys, self.started, line.database.now().wall);
            self.started += 1;
            for turn in 0..traffic.fan_out {
                traffic.template.write(&mut self.draws, turn, &mut body);
                self.send(&body, 0, line);
            }
        }
        (self.arrived, self.body) = (self.arrived.max(due), body);
    }

    fn send(&mut self, body: &[u8], attempts: u64, line: &mut Line) {
        let operation = self.traffic.operation;
        line.database.watch = Some(Watch::default());
        let result = api::run(line.database, operation, body, &mut line.answer);
        let watch = line.database.watch.take().unwrap_or_default();
        line.work += REQUEST_WORK + body.len() + line.answer.len();
        if let Some(requests) = &mut line.recorded {
            let body = String::from_utf8_lossy(body);
            requests.object().field("at", line.now_ms).field("operation", operation).field("body", &*body);
        }

        let outcome = match &result {
            Ok(()) if watch.is_refused => Count::Throttled,
            Ok(()) => Count::Ok,
            Err(error) => Count::of(error),
        };
        self.recent.add_request(outcome, &watch);
        if attempts > 0 {
            self.recent.count(Count::Retries);
        }
        match outcome {
            Count::Throttled => {
                let retry = self.traffic.retry.delay_ms(attempts + 1, &mut self.jitter);
                let is_retried = retry.is_some_and(|delay_ms| {
                    let rest = if result.is_ok() { remainder(body, &line.answer) } else { Some(body.into()) };
                    rest.is_some_and(|rest| self.wait(line.now_ms + delay_ms, attempts + 1, rest))
                });
                if !is_retried {
                    self.recent.count(Count::Dropped);
                }
            }
            Count::Ok if self.traffic.paginate => {
                remainder(body, &line.answer).map(|rest| self.wait(line.now_ms + PAGE_MS, 0, rest));
            }
            Count::Failed => self.error = result.err(),
            _ => {}
        }
    }

    /// Whether there was room.
    fn wait(&mut self, due_ms: u64, attempts: u64, body: Rc<[u8]>) -> bool {
        let has_room = self.waiting_work < WAITING_WORK_MAX;
        if has_room {
            self.turns += 1;
            self.waiting_work += REQUEST_WORK + body.len();
            self.waiting.push(Reverse(Waiting { due_ms, turn: self.turns, attempts, body }));
        }
        has_room
    }
}

/// The request for what an answer left undone: its next page, or its unprocessed items.
fn remainder(request: &[u8], answer: &[u8]) -> Option<Rc<[u8]>> {
    const CARRIED: [(&str, &str); 4] = [
        ("LastEvaluatedKey", "ExclusiveStartKey"),
        ("NextToken", "NextToken"),
        ("UnprocessedItems", "RequestItems"),
        ("UnprocessedKeys", "RequestItems"),
    ];
    let (request, answer) = (Document::parse(request).ok()?, Document::parse(answer).ok()?);
    let (request, answer, mut json) = (request.root(), answer.root(), Vec::new());
    let mut rest = Object::new(&mut json);
    let replaced = if request.get("Statements").is_present() {
        let is_throttled = |(_, response): &(Json, Json)| {
            let code = response.get("Error").get("Code").str();
            matches!(code, Some("ProvisionedThroughputExceeded" | "ThrottlingError" | "RequestLimitExceeded"))
        };
        let statements = request.get("Statements").elements().zip(answer.get("Responses").elements());
        rest.list("Statements").extend(statements.filter(is_throttled).map(|(statement, _)| statement));
        "Statements"
    } else {
        let (value, name) = CARRIED.iter().find_map(|(from, to)| Some((answer.get(from).present()?, *to)))?;
        rest.field(name, value);
        name
    };
    request.members().filter(|(name, _)| *name != replaced).for_each(|(name, value)| _ = rest.field(name, value));
    drop(rest);
    Some(json.into())
}
