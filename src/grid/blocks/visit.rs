//! One visit to a block: it takes in the edges, relaxes the cells, and gives out the edges again.

use bytemuck::zeroed_box;
use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u16x32};

use super::estimate::Estimate;
use super::kernel::{self, Layout, Marks};
use super::lane::{self, Lane, Square};
use super::place::{Edge, Place, STEP, Side, at};
use crate::grid::{Cells, Costs, SIDE, Spot, Steps, with_slice};
use crate::simd::{Cpu, with_vectors};

/// The room that a base leaves under a block's first distances, for later improvements.
const HEADROOM: f64 = 8192.0;
/// The most that one step adds to a 16-bit lane.
const DEAREST_STEP: u16 = u8::MAX as u16;
/// Starting and ending a visit takes about as long as relaxing this many rows.
const COST_OF_A_VISIT: u64 = 60;

/// The distances of a block's cells. No step among them helps.
pub(super) enum Interior {
    /// Lanes, and their base.
    Narrow(Box<Square<u16>>, f64),
    Wide(Box<Square<f64>>),
}

impl Interior {
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Narrow(..) => size_of::<Square<u16>>(),
            Self::Wide(_) => size_of::<Square<f64>>(),
        }
    }

    /// The distance of a cell of the raster whose home is this block.
    pub(super) fn distance(&self, (row, column): Spot) -> f64 {
        match self {
            Self::Narrow(lanes, base) => match lanes.0[row % STEP][column % STEP] {
                u16::FAR => f64::INFINITY,
                lane => base + f64::from(lane),
            },
            Self::Wide(lanes) => lanes.0[row % STEP][column % STEP],
        }
    }
}

/// What goes into a visit, and what comes out.
pub(super) struct Visit {
    pub(super) place: Place,
    /// The best known distances on each [`Side`]. The visit lowers them.
    pub(super) edges: [Edge; 4],
    /// For each side, the least key among the cells that the visit lowered, or infinity.
    pub(super) keys: [f64; 4],
    /// About how many cells have a distance: at least 1.
    pub(super) reached: u16,
    /// The work done, in rows of 16-bit lanes.
    pub(super) work: u64,
}

impl Visit {
    pub(super) const NONE: Self = Self {
        place: (0, 0),
        edges: [[f64::INFINITY; SIDE]; 4],
        keys: [f64::INFINITY; 4],
        reached: 0,
        work: 0,
    };
}

/// What every visit of a search shares.
pub(super) struct Setting<'a> {
    pub(super) costs: &'a dyn Costs,
    pub(super) steps: Steps,
    pub(super) cpu: Cpu,
    pub(super) estimate: Estimate,
    /// The starts, each after its home, in order.
    pub(super) starts: &'a [(Place, Spot)],
}

/// One thread's working memory. Each part is made when it is first needed.
#[derive(Default)]
pub(super) struct Visitor {
    costs: Vec<f64>,
    narrow: Buffers<u16>,
    wide: Buffers<f64>,
}

#[derive(Default)]
struct Buffers<T> {
    /// A block's costs, the same transposed, and its distances transposed.
    squares: Option<Box<[Square<T>; 3]>>,
    /// The memory of interiors that are no longer wanted.
    spare: Vec<Box<Square<T>>>,
}

impl Visitor {
    /// Relaxes a block, from the interior that its last visit left if that was kept.
    pub(super) fn visit(
        &mut self,
        setting: &Setting<'_>,
        visit: &mut Visit,
        mut kept: Option<Interior>,
    ) -> Interior {
        let origin = (visit.place.0 * STEP, visit.place.1 * STEP);
        let (cells, stride) = setting.costs.block(origin, &mut self.costs);
        let (rows, columns) = setting.costs.size();
        let size = ((rows - origin.0).min(SIDE), (columns - origin.1).min(SIDE));
        let block = Block { setting, cells, stride, size, starts: at(setting.starts, visit.place) };
        visit.work = COST_OF_A_VISIT;

        if matches!(cells, Cells::Bytes(..))
            && setting.steps.are_whole()
            && !matches!(kept, Some(Interior::Wide(_)))
            && let Some(interior) = with_vectors!(setting.cpu, simd => {
                block.narrow(simd, visit, kept.take(), &mut self.narrow)
            })
        {
            return interior;
        }
        with_vectors!(setting.cpu, simd => block.wide(simd, visit, kept, &mut self.wide))
    }

    /// Keeps the memory of `interior` for the next block.
    pub(super) fn recycle(&mut self, interior: Interior) {
        match interior {
            Interior::Narrow(lanes, _) => self.narrow.spare.push(lanes),
            Interior::Wide(lanes) => self.wide.spare.push(lanes),
        }
    }
}

/// The block that is being visited.
struct Block<'a> {
    setting: &'a Setting<'a>,
    cells: Cells<'a>,
    stride: usize,
    /// Its rows and columns within the raster. The rest are walls.
    size: (usize, usize),
    starts: &'a [(Place, Spot)],
}

impl Block<'_> {
    /// Relaxes in 16-bit lanes, or gives `None` if the distances lie too far apart for them.
    #[inline(always)]
    fn narrow<S: Simd>(
        &self,
        simd: S,
        visit: &mut Visit,
        kept: Option<Interior>,
        buffers: &mut Buffers<u16>,
    ) -> Option<Interior> {
        let Cells::Bytes(bytes, wall) = self.cells else { return None };
        let mut least =
            f64x8::splat(simd, if self.starts.is_empty() { f64::INFINITY } else { 0.0 });
        for distances in visit.edges.as_flattened().as_chunks().0 {
            least = least.min(f64x8::load_array_ref(simd, distances));
        }
        let (kept, base) = match kept {
            Some(Interior::Narrow(lanes, base)) if base <= least.reduce_min() => {
                (Some(lanes), base)
            }
            other => {
                if let Some(Interior::Narrow(lanes, _)) = other {
                    buffers.spare.push(lanes);
                }
                (None, least.reduce_min() - HEADROOM)
            }
        };
        let squares = buffers.squares.get_or_insert_with(zeroed_box);
        self.load(bytes, &mut squares[0], |byte| {
            if u16::from(byte) == wall { u16::FAR } else { byte.into() }
        });
        let lanes = self.relax::<S, u16, 1, 8>(simd, visit, (kept, base), buffers);

        // Every step out of a reached cell has been tried. If none of those sums can have
        // saturated, the lanes hold what wider ones would. `FAR` wraps to 0 here.
        let mut most = u16x32::splat(simd, 0);
        for row in &lanes.0 {
            most = most.max(u16x32::load_array_ref(simd, row) + 1);
        }
        if most.simd_ge(u16::FAR - DEAREST_STEP).any_true() {
            buffers.spare.push(lanes);
            return None;
        }
        self.give_out(simd, visit, (&lanes, base), buffers);
        Some(Interior::Narrow(lanes, base))
    }

    #[inline(always)]
    fn wide<S: Simd>(
        &self,
        simd: S,
        visit: &mut Visit,
        kept: Option<Interior>,
        buffers: &mut Buffers<f64>,
    ) -> Interior {
        let kept = if let Some(Interior::Wide(lanes)) = kept { Some(lanes) } else { None };
        let unit = self.setting.steps.unit;
        let costs = &mut buffers.squares.get_or_insert_with(zeroed_box)[0];
        with_slice!(self.cells, (cells, cost) => self.load(cells, costs, |number| cost(number) * unit));
        let lanes = self.relax::<S, f64, 4, 2>(simd, visit, (kept, 0.0), buffers);
        self.give_out(simd, visit, (&lanes, 0.0), buffers);
        visit.work *= 2;
        Interior::Wide(lanes)
    }

    #[inline(always)]
    fn load<C: Copy, T: Lane>(&self, cells: &[C], costs: &mut Square<T>, convert: impl Fn(C) -> T) {
        if self.size != (SIDE, SIDE) {
            costs.0.as_flattened_mut().fill(T::FAR);
        }
        for (row, costs) in costs.0.iter_mut().enumerate().take(self.size.0) {
            let cells = &cells[row * self.stride..][..self.size.1];
            // A whole row has a known length, so its loop becomes a few vector instructions.
            if let Some(&cells) = cells.first_chunk::<SIDE>() {
                for column in 0..SIDE {
                    costs[column] = convert(cells[column]);
                }
            } else {
                for (cost, &cell) in costs.iter_mut().zip(cells) {
                    *cost = convert(cell);
                }
            }
        }
    }

    /// Takes in the starts and the edges, and relaxes. The costs are in `buffers` already.
    #[inline(always)]
    fn relax<S: Simd, T: Lane, const K: usize, const N: usize>(
        &self,
        simd: S,
        visit: &mut Visit,
        (kept, base): (Option<Box<Square<T>>>, f64),
        buffers: &mut Buffers<T>,
    ) -> Box<Square<T>> {
        let mut changed = [Marks::default(); 2];
        let is_fresh = kept.is_none();
        let mut lanes = kept.or_else(|| buffers.spare.pop()).unwrap_or_else(zeroed_box);
        if is_fresh {
            lanes.0.as_flattened_mut().fill(T::FAR);
            for &(_, (row, column)) in self.starts {
                lanes.0[row % STEP][column % STEP] = T::from_distances(simd, &[0.0; SIDE], base)[0];
                changed[0].add(row % STEP, 1 << (column % STEP));
            }
        }
        let [costs, costs_turned, turned] = &mut **buffers.squares.get_or_insert_with(zeroed_box);
        kernel::transpose::<S, T, N>(simd, costs, costs_turned, Marks::ALL);
        let (mut this, mut other) =
            (Layout::new(&mut lanes, costs), Layout::new(turned, costs_turned));

        // The top and the bottom are rows of the first layout, and the other sides of the second.
        for (layout, edges) in visit.edges.as_chunks::<2>().0.iter().enumerate() {
            for (row, edge) in [0, STEP].into_iter().zip(edges) {
                let offers = T::from_distances(simd, edge, base);
                changed[layout].add(row, this.lower::<S, K>(simd, row, &offers));
            }
            let stale = if layout == 0 { Marks::ALL } else { changed[layout] };
            kernel::transpose::<S, T, N>(simd, this.distances, other.distances, stale);
            this.touch(changed[layout].rows);
            other.touch(changed[layout].columns);
            std::mem::swap(&mut this, &mut other);
        }
        visit.work += kernel::relax::<S, T, K, N>(simd, self.setting.steps, [this, other]);
        lanes
    }

    /// Writes the edges and their keys back into `visit`.
    #[inline(always)]
    fn give_out<S: Simd, T: Lane>(
        &self,
        simd: S,
        visit: &mut Visit,
        (lanes, base): (&Square<T>, f64),
        buffers: &mut Buffers<T>,
    ) {
        let turned = &buffers.squares.get_or_insert_with(zeroed_box)[2];
        let rows = [&lanes.0[0], &lanes.0[STEP], &turned.0[0], &turned.0[STEP]];
        for (side, row) in Side::ALL.into_iter().zip(rows) {
            let (edge, new) = (&mut visit.edges[side as usize], T::to_distances(simd, row, base));
            let (old, estimates) =
                (lane::load(simd, edge), self.setting.estimate.along(simd, visit.place, side));
            let mut key = f64x8::splat(simd, f64::INFINITY);
            for i in 0..new.len() {
                key = new[i].simd_lt(old[i]).select(key.min(new[i] + estimates[i]), key);
            }
            visit.keys[side as usize] = key.reduce_min();
            lane::store(new, edge);
        }
        // Every eighth row is sample enough for the budget and for reports of progress.
        visit.reached = 1;
        for cells in
            lanes.0.iter().skip(3).step_by(8).flat_map(|row| row.chunks_exact(<T::Vector<S>>::LEN))
        {
            let is_reached = <T::Vector<S>>::from_slice(simd, cells).simd_lt(T::FAR);
            visit.reached += 8 * is_reached.to_bitmask().count_ones() as u16;
        }
    }
}
