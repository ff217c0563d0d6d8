//! A* for a burrow of any shape, in rounds, on one thread or on many.
//!
//! Positions are dealt among [`shard`]s by hash, and a shard is worked by one thread at a time, so
//! no lock is needed. In each round a shard takes in the children that were sent to it, expands its
//! best positions, and sends their children on for the next round. The hash spreads good positions
//! evenly, so a round's positions are close to the best of all. The search ends when a round
//! expands nothing.
//!
//! A shard finds the positions that it has [`seen`] in a hash table, and works out the [`bound`] of
//! each new one. The serial engine has one shard. The parallel engine has one for each thread that
//! it may use, and starts those threads only as its rounds grow large enough to keep them busy.

pub(super) mod bound;
mod seen;
mod shard;

use self::bound::Bound;
use self::shard::{Node, Shard};
use super::Engine;
use super::game::{Child, Cost, Game, Path};
use super::state::State;
use crate::limits::memory::{Account, Claim, reserve};
use crate::limits::pool::{self, Pool};
use crate::simd::{Cpu, with_vectors};
use crate::{Control, Stopped};

/// [`Engine::Auto`] starts again as the parallel engine after this many expansions.
const EXPANSIONS_BEFORE_THREADS: u64 = 1024;
/// A round expands one position for every so many expanded before. The last moves to the goal take
/// a round each, and so this keeps what they waste to a small share.
const GROWTH: u64 = 96;
/// The most positions that one shard expands in a round.
const MAX_QUOTA: u64 = 2048;
/// `n` threads work on a round of at least `n * n` times this many expansions, since each reads
/// what all the others sent.
const EXPANSIONS_PER_THREAD_PAIR: u64 = 4;
/// The most shards, and so threads. More would slow every round, and could be kept busy only by a
/// search of many gigabytes.
const MAX_SHARDS: usize = 64;
/// What a thread uses of its stack, and what rayon keeps for it.
const THREAD_BYTES: u64 = 64 << 10;

/// Searches to the end, and gives the engine that got there.
pub(super) fn search(
    cpu: Cpu,
    game: &Game,
    engine: Engine,
    control: &Control<'_>,
) -> Result<(Engine, Option<Path>), Stopped> {
    let account = control.account();
    let bound = Bound::new(cpu, game, &account)?;
    let task = Task { cpu, game, bound: &bound, control, account: &account };
    let alone = match engine {
        Engine::Auto => EXPANSIONS_BEFORE_THREADS,
        Engine::Serial => u64::MAX,
        Engine::Parallel => 0,
    };
    let mut serial = Rounds::new(&task, 1)?;
    if serial.run_until(alone)? || control.thread_count() == 1 && serial.run_until(u64::MAX)? {
        return Ok((Engine::Serial, shard::found(&serial.shards)));
    }
    drop(serial);
    let mut parallel = Rounds::new(&task, control.thread_count().min(MAX_SHARDS))?;
    parallel.run_on_threads()?;
    Ok((Engine::Parallel, shard::found(&parallel.shards)))
}

/// What all the threads of a search share.
struct Task<'a> {
    cpu: Cpu,
    game: &'a Game,
    bound: &'a Bound<'a>,
    control: &'a Control<'a>,
    account: &'a Account,
}

/// A search between two rounds.
struct Rounds<'a> {
    task: &'a Task<'a>,
    shards: Vec<Shard<'a>>,
    /// What each thread sent in the last round.
    sent: Vec<Outbox<'a>>,
    /// Spare outboxes, for the next round.
    sending: Vec<Outbox<'a>>,
    threads: usize,
    expanded: u64,
}

/// The children that one thread sends in one round, by the shard that they go to.
struct Outbox<'a> {
    mail: Vec<Mail>,
    memory: Claim<'a>,
}

/// Aligned, so that no two threads write to one cache line.
#[derive(Clone, Default)]
#[repr(align(128))]
struct Mail(Vec<Node>);

/// What is the same for every shard in one round.
struct Round<'a> {
    task: &'a Task<'a>,
    sent: &'a [Outbox<'a>],
    /// The cost of the best game known.
    best: Cost,
    /// The most positions that a shard may expand.
    quota: u64,
    /// The nodes that each shard makes room for. All grow in the same round, or each would keep
    /// the others waiting in turn.
    nodes: usize,
}

impl<'a> Rounds<'a> {
    fn new(task: &'a Task<'a>, shards: usize) -> Result<Self, Stopped> {
        let mut outbox = Outbox::new(shards, task.account)?;
        outbox.send(Node::start(task.game))?;
        let shards = (0..shards).map(|index| Shard::new(index, shards, task.account));
        let shards = shards.collect::<Result<_, _>>()?;
        Ok(Self { task, shards, sent: vec![outbox], sending: Vec::new(), threads: 1, expanded: 0 })
    }

    /// Searches to the end, and doubles the threads whenever the rounds can keep them busy.
    fn run_on_threads(&mut self) -> Result<(), Stopped> {
        let mut stacks = self.task.account.claim(0)?;
        let mut wanted = 1;
        loop {
            let next = self.shards.len().min(2 * wanted);
            let busy = EXPANSIONS_PER_THREAD_PAIR * (next * next) as u64;
            let limit = if next > wanted { GROWTH * busy } else { u64::MAX };
            stacks.resize(THREAD_BYTES * (wanted as u64 - 1))?;
            let pool = Pool::new(self.task.control, wanted);
            self.threads = pool.threads();
            if pool.lead(|| self.run_until(limit))? {
                return Ok(());
            }
            wanted = next;
        }
    }

    /// Searches until `limit` positions have been expanded in all, and says whether it finished.
    fn run_until(&mut self, limit: u64) -> Result<bool, Stopped> {
        while self.expanded < limit {
            match self.round()? {
                0 => return Ok(true),
                more => self.expanded += more,
            }
            self.task.control.report(self.expanded, None)?;
        }
        Ok(false)
    }

    /// Runs one round, and says how many positions it expanded.
    fn round(&mut self) -> Result<u64, Stopped> {
        let Self { task, shards, sent, sending, .. } = self;
        let count = shards.len();
        sending.truncate(self.threads);
        while sending.len() < self.threads {
            sending.push(Outbox::new(count, task.account)?);
        }
        let incoming =
            |index: usize| sent.iter().map(|from| from.mail[index].0.len()).sum::<usize>();
        let round = Round {
            task,
            sent,
            best: shards.iter().map(Shard::goal_cost).fold(Cost::MAX, Cost::min),
            quota: (self.expanded / GROWTH / count as u64).clamp(1, MAX_QUOTA),
            nodes: (0..count)
                .map(|index| shards[index].len() + incoming(index))
                .fold(0, usize::max),
        };
        let expanded = round.share(shards, sending);
        std::mem::swap(sent, sending);
        expanded
    }
}

impl Round<'_> {
    /// Works some shards with a thread for each outbox, and says how many positions they expanded.
    fn share(&self, shards: &mut [Shard<'_>], outboxes: &mut [Outbox<'_>]) -> Result<u64, Stopped> {
        if let [outbox] = outboxes {
            // A round gains from the bit instructions that come with wide vectors.
            return with_vectors!(self.task.cpu, _simd => self.work(shards, outbox));
        }
        let half = outboxes.len() / 2;
        let shards = shards.split_at_mut(shards.len() * half / outboxes.len());
        let outboxes = outboxes.split_at_mut(half);
        let (first, second) =
            pool::join(|| self.share(shards.0, outboxes.0), || self.share(shards.1, outboxes.1));
        Ok(first? + second?)
    }

    /// Does one thread's share of the round, and says how many positions it expanded.
    #[inline(always)]
    fn work(&self, shards: &mut [Shard<'_>], outbox: &mut Outbox<'_>) -> Result<u64, Stopped> {
        outbox.mail.iter_mut().for_each(|mail| mail.0.clear());
        let mut expanded = 0;
        for shard in shards {
            shard.make_room(self.nodes)?;
            for from in self.sent {
                shard.take_in(&from.mail[shard.index()].0, self.task.bound)?;
            }
            expanded += self.expand(shard, outbox)?;
        }
        Ok(expanded)
    }

    /// Expands a shard's best positions, and says how many.
    #[inline(always)]
    fn expand(&self, shard: &mut Shard<'_>, outbox: &mut Outbox<'_>) -> Result<u64, Stopped> {
        let Task { game, bound, .. } = *self.task;
        let mut children = [Child { state: State::SORTED, spent: 0 }; Game::MAX_CHILDREN];
        for expanded in 0..self.quota {
            let Some((position, parent)) = shard.next(self.best) else { return Ok(expanded) };
            let mut count = 0;
            game.children(
                position,
                #[inline(always)]
                |child| {
                    children[count] = child;
                    count += usize::from(bound.can_open_a_room(child.state));
                },
            );
            for &Child { state, spent } in &children[..count] {
                outbox.send(Node {
                    state: game.send_home(state, |_| ()),
                    spent,
                    least: 0,
                    parent,
                })?;
            }
        }
        Ok(self.quota)
    }
}

impl<'a> Outbox<'a> {
    fn new(shards: usize, account: &'a Account) -> Result<Self, Stopped> {
        let memory = account.claim((shards * size_of::<Mail>()) as u64)?;
        Ok(Self { mail: vec![Mail::default(); shards], memory })
    }

    #[inline(always)]
    fn send(&mut self, node: Node) -> Result<(), Stopped> {
        // The hash is mixed again, since its high bits place the position within its shard.
        let mixed = node.state.hash().rotate_left(32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let shard = (((mixed >> 32) * self.mail.len() as u64) >> 32) as usize;
        if self.mail[shard].0.len() == self.mail[shard].0.capacity() {
            self.grow(shard)?;
        }
        self.mail[shard].0.push(node);
        Ok(())
    }

    #[cold]
    fn grow(&mut self, shard: usize) -> Result<(), Stopped> {
        reserve(&mut self.mail[shard].0, 1)?;
        let bytes = |mail: &Mail| size_of::<Mail>() + mail.0.capacity() * size_of::<Node>();
        self.memory.resize(self.mail.iter().map(bytes).sum::<usize>() as u64)
    }
}
